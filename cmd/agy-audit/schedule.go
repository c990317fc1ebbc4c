package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newScheduleCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "schedule", Hidden: true, RunE: func(*cobra.Command, []string) error { return errors.ErrUnsupported }}
}
