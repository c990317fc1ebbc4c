package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agy-audit/cmd/agy-audit/internal/config"
)

// The commands share their flags in groups. newJob reads whichever a command has.

// formatsKey is the annotation that lists a command's formats.
const formatsKey = "formats"

// givenFlags returns the values of the flags that are on the command line.
func givenFlags(cmd *cobra.Command) config.Flags {
	given := config.Flags{}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		given[flag.Name] = []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			given[flag.Name] = list.GetSlice()
		}
	})
	return given
}

// addScanFlags adds every flag that decides what is read and how it is judged.
func addScanFlags(cmd *cobra.Command) {
	addPlaceFlags(cmd)
	addHistoryFlags(cmd)
	addPolicyFlag(cmd)
	cmd.Flags().String("baseline", "", "hide the findings recorded in `FILE`")
}

// addScopeFlag offers the scopes that a command can use.
func addScopeFlag(cmd *cobra.Command, usage string, scopes ...string) {
	cmd.Flags().StringSlice("scope", nil, usage+": "+strings.Join(scopes, ", "))
	completeList(cmd, "scope", scopes)
}

// addPlaceFlags adds the flags that say where the memory files are.
func addPlaceFlags(cmd *cobra.Command) {
	addConfigFlags(cmd)
	flags := cmd.Flags()
	flags.String("gemini-dir", "", "read `DIR` in place of ~/.gemini")
	flags.StringSlice("agent", nil, "audit for this `LIST` of agents, not those detected")
	flags.StringArray("exclude", nil, "leave out paths that match `GLOB`; repeats")
	flags.String("secret-rules", "", "add the rules and allowlists of a gitleaks `FILE`")
	completeList(cmd, "agent", config.Agents())
	_ = cmd.MarkFlagDirname("gemini-dir")
}

// addConfigFlags adds the flags that say where the settings are.
func addConfigFlags(cmd *cobra.Command) {
	cmd.Flags().String("home", "", "read `DIR` in place of your home folder")
	cmd.Flags().String("config", "", "read `FILE` in place of .agy-audit.yaml")
	_ = cmd.MarkFlagDirname("home")
}

// addHistoryFlags adds the flags that say whether conversations are read, and which.
func addHistoryFlags(cmd *cobra.Command) {
	addScopeFlag(cmd, "scan only this `LIST`", config.Scopes()...)
	cmd.Flags().Bool("here", false, "read only this repository's conversations")
	cmd.Flags().String("newer-than", "", "read only conversations active within `AGE` (7d)")
}

func addPolicyFlag(cmd *cobra.Command) {
	cmd.Flags().StringArray("policy", nil, "also run the Rego policies in `DIR`; repeats")
	_ = cmd.MarkFlagDirname("policy")
}

// addOutputFlags adds --format and --output. The first format is the default.
func addOutputFlags(cmd *cobra.Command, formats []string) {
	flags := cmd.Flags()
	flags.String("format", "", "print format `F`: "+strings.Join(formats, ", "))
	flags.StringArray("output", nil, "also write a format to a file, as `F=PATH`; repeats")
	_ = flags.SetAnnotation("format", formatsKey, formats)
	complete(cmd, "format", formats)
	_ = cmd.RegisterFlagCompletionFunc("output", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if strings.Contains(typed, "=") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		starts := make([]string, len(formats))
		for i, format := range formats {
			starts[i] = format + "="
		}
		return starts, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
	})
}

// addVerdictFlags adds the flags of a command that lists findings and fails on them.
func addVerdictFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("fail-on", "", "exit 1 on a finding of `LEVEL` or worse: error, warning, note, never")
	flags.Bool("show-hidden", false, "also list baselined, waived and dismissed findings")
	flags.Bool("verbose", false, "list every finding and gap that the table folds")
	complete(cmd, "fail-on", config.FailLevels())
}

func complete(cmd *cobra.Command, flag string, choices []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// completeList completes the last item of a comma-separated list.
func completeList(cmd *cobra.Command, flag string, choices []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		head := typed[:strings.LastIndex(typed, ",")+1]
		completions := make([]string, len(choices))
		for i, choice := range choices {
			completions[i] = head + choice
		}
		return completions, cobra.ShellCompDirectiveNoFileComp
	})
}

// pathArgument is a command's optional PATH.
func pathArgument(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}
