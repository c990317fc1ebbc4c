// Package estimate turns sizes into the figures that reports show. Both round
// up, so that what is over a limit never looks as if it fits.
package estimate

// Tokens is the number of tokens in so many bytes.
func Tokens(bytes, bytesPerToken int) int { return divideUp(bytes, bytesPerToken) }

// Percent is the share of a limit that is used, or 0 if there is no limit.
func Percent(used, limit int) int { return divideUp(100*used, limit) }

func divideUp(n, by int) int {
	if by <= 0 {
		return 0
	}
	return (n + by - 1) / by
}
