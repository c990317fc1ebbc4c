package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newContextCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "context", Hidden: true, RunE: func(*cobra.Command, []string) error { return errors.ErrUnsupported }}
}
