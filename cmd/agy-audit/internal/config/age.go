package config

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

var ageUnits = map[byte]time.Duration{'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}

// parseAge reads an age such as 36h, 7d or 2w. It takes no "m", which some
// would read as minutes and others as months.
func parseAge(age string) (time.Duration, error) {
	if last := len(age) - 1; last > 0 {
		count, err := strconv.ParseInt(age[:last], 10, 64)
		if unit, ok := ageUnits[age[last]]; ok && err == nil && count > 0 && count <= math.MaxInt64/int64(unit) {
			return time.Duration(count) * unit, nil
		}
	}
	return 0, fmt.Errorf("%q is not an age: write hours, days or weeks, as in 36h, 7d or 2w", age)
}
