package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agy-audit/internal/text"
)

func init() { cobra.AddTemplateFunc("flagUsages", flagUsages) }

// fitHelp makes the help of a command, and of those below it, fit 80 columns.
func fitHelp(root *cobra.Command) {
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", " | flagUsages"))
}

// flagUsages is pflag's list of flags, wrapped, and without its "[=true|false]" after each switch.
func flagUsages(flags *pflag.FlagSet) string {
	const nameWidth, usageWidth = 24, 56
	var list strings.Builder
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		argument, usage := pflag.UnquoteUsage(flag)
		name := "  --" + flag.Name
		if flag.Shorthand != "" {
			name = "  -" + flag.Shorthand + ", --" + flag.Name
		}
		if flag.NoOptDefVal == "" {
			name += " " + argument
		}
		if !slices.Contains([]string{"", "false", "0", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		for _, line := range text.Wrap(usage, usageWidth) {
			list.WriteString(text.Pad(name+" ", nameWidth) + line + "\n")
			name = ""
		}
	})
	return list.String()
}
