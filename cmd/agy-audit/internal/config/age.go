package config

import (
	"math"
	"strconv"
	"time"
)

var ageUnits = map[byte]time.Duration{'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}

// age reads an age such as 36h, 7d or 2w. It takes no "m", which some would
// read as minutes and others as months.
func (v value) age() time.Duration {
	age := v.text()
	if age == "" {
		return 0
	}
	count, err := strconv.ParseInt(age[:len(age)-1], 10, 64)
	unit, ok := ageUnits[age[len(age)-1]]
	if !ok || err != nil || count <= 0 || count > math.MaxInt64/int64(unit) {
		v.expect("hours, days or weeks, such as 36h, 7d or 2w")
		return 0
	}
	return time.Duration(count) * unit
}
