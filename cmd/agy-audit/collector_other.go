//go:build !linux

package main

// adviseHugePages does nothing, since only Linux takes such advice.
func adviseHugePages() {}
