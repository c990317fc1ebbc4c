package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newReportCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "report", Hidden: true, RunE: func(*cobra.Command, []string) error { return errors.ErrUnsupported }}
}
