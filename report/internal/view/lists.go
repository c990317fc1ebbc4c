package view

import (
	"cmp"

	"agy-audit/internal/text"
)

// Fold keeps the first limit items and counts the rest. It never folds just
// one away, as saying so would take the same room.
func Fold[T any](items []T, limit int, verbose bool) (shown []T, rest int) {
	if verbose || len(items) <= limit+1 {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

// MoreListed stands for what a list has folded away.
func MoreListed(rest int) string { return "and " + text.Number(rest) + " more, which --verbose lists" }

// GroupBy gathers the items that share a name, in the order of each name's first item.
func GroupBy[T any](items []T, name func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		i, ok := index[name(item)]
		if !ok {
			i, index[name(item)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// Map converts each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// TrueFirst compares for a sort that puts true first.
func TrueFirst(a, b bool) int {
	rank := map[bool]int{true: 0, false: 1}
	return cmp.Compare(rank[a], rank[b])
}
