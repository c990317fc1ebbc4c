package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newDismissCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "dismiss", Hidden: true, RunE: func(*cobra.Command, []string) error { return errors.ErrUnsupported }}
}
