// Package selfcheck lets the tests turn on checks that are too slow for every scan.
package selfcheck

// Needs makes an evaluation also run the built-in policies whose needs are not
// met, and fail if one fires. Set it only before any evaluation starts.
var Needs bool
