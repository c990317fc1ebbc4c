package config

import (
	"math"
	"strconv"
	"time"
)

var ageUnits = map[byte]time.Duration{'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}

// ParseAge reads an age such as 36h, 7d or 2w. It takes no "m", which some would
// read as minutes and others as months.
func ParseAge(age string) (_ time.Duration, ok bool) {
	if age == "" {
		return 0, false
	}
	count, err := strconv.ParseInt(age[:len(age)-1], 10, 64)
	unit, ok := ageUnits[age[len(age)-1]]
	if !ok || err != nil || count <= 0 || count > math.MaxInt64/int64(unit) {
		return 0, false
	}
	return time.Duration(count) * unit, true
}

func (v value) age() time.Duration {
	given := v.text()
	age, ok := ParseAge(given)
	if !ok && given != "" {
		v.expect("hours, days or weeks, such as 36h, 7d or 2w")
	}
	return age
}
