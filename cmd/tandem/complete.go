package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
)

// flagWords are the usual values of flags, by name.
var flagWords = map[string][]string{
	"format":    tablefile.Formats(),
	"decimal":   {".", ","},
	"delimiter": {"tab", ",", ";", "|"},
	"header":    {"none"},
	"encoding":  {"windows-1252", "latin1", "shift_jis", "utf-16le"},
	"category":  {"site", "tag"},
}

var (
	completeFolders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	completePlans   = cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)
	completeFiles   = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
)

// addCompletion lets shells complete every command, by the words such as DIR that its help uses.
func addCompletion(root *cobra.Command) {
	teachCompletion(root)
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Example = "  source <(tandem completion bash)"
		for _, shell := range cmd.Commands() {
			shell.Example = "  tandem completion " + shell.Name()
		}
	}
}

func teachCompletion(cmd *cobra.Command) {
	if cmd.ValidArgs == nil && !cmd.HasSubCommands() {
		cmd.ValidArgsFunction = completeArgument
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		placeholder, _ := pflag.UnquoteUsage(flag)
		complete := completerOf(placeholder)
		if words := flagWords[flag.Name]; words != nil {
			complete = cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
		} else if flag.Name == "run" {
			complete = completeRun
		}
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag.Name, complete))
	})
	for _, sub := range cmd.Commands() {
		teachCompletion(sub)
	}
}

func completerOf(placeholder string) cobra.CompletionFunc {
	switch word := strings.TrimSuffix(placeholder, "..."); {
	case word == "PLAN":
		return completePlans
	case word == "DIR" || word == "DIR|JOB":
		return completeFolders
	case slices.Contains([]string{"FILE", "DATA", "DATA|PLAN", "VOTES", "URL"}, word): // a store's URL may be a folder
		return completeFiles
	case word != "" && word == strings.ToLower(word) && !slices.Contains([]string{"duration", "int", "string"}, word):
		return cobra.FixedCompletions([]string{word}, cobra.ShellCompDirectiveNoFileComp)
	}
	return cobra.NoFileCompletions
}

func completeArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	usage, _, _ := strings.Cut(cmd.Use, " -")
	words, placeholder := strings.Fields(usage)[1:], ""
	if len(args) < len(words) || strings.HasSuffix(usage, "...") {
		placeholder = words[min(len(args), len(words)-1)]
	}
	return completerOf(placeholder)(cmd, args, typed)
}

// completeRun offers the finished runs of the folder that the command names first.
func completeRun(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if loaded, err := jobdir.LoadResult(args[0]); err == nil {
		for _, run := range loaded.Runs {
			if !run.Failed {
				names = append(names, run.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
