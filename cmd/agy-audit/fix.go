package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newFixCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "fix", Hidden: true, RunE: func(*cobra.Command, []string) error { return errors.ErrUnsupported }}
}
