package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newDemoCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "demo", Hidden: true, RunE: func(*cobra.Command, []string) error { return errors.ErrUnsupported }}
}
