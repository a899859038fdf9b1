package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// commandsUnder returns a command and those below it that the help lists.
func commandsUnder(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			all = append(all, commandsUnder(sub)...)
		}
	}
	return all
}

// exampleCalls returns the arguments of each call of tandem in an example.
func exampleCalls(example string) (calls [][]string) {
	for line := range strings.Lines(strings.ReplaceAll(example, "\\\n", "")) {
		if _, call, found := strings.Cut(line, "tandem "); found {
			calls = append(calls, strings.Fields(call[:strings.IndexAny(call+"#", "#>|)")]))
		}
	}
	return calls
}

func TestEveryHelpHasAnExampleThatParses(t *testing.T) {
	for _, cmd := range commandsUnder(newRootCommand()) {
		shown := false
		for _, call := range exampleCalls(cmd.Example) {
			called, args, err := newRootCommand().Find(call)
			if err == nil {
				err = called.ParseFlags(args)
			}
			if err == nil {
				err = called.ValidateArgs(called.Flags().Args())
			}
			if err == nil {
				err = called.ValidateRequiredFlags()
			}
			if err != nil {
				t.Errorf("%s has the example %q: %v", cmd.CommandPath(), call, err)
			}
			shown = shown || strings.HasPrefix(called.CommandPath(), cmd.CommandPath())
		}
		if !shown {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
	}
}

func TestCompletionFollowsTheHelp(t *testing.T) {
	const files, nothing, extensions, folders = ":0", ":4", ":8", ":16"
	for typed, want := range map[string][]string{
		"run":                       {files},
		"check":                     {files},
		"submit":                    {"yaml", "yml", "json", extensions},
		"check plan.yaml --plugins": {folders},
		"run plan.yaml --threads":   {nothing},
		"predict":                   {folders},
		"predict results":           {files},
		"predict results --out":     {files},
		"predict absent --run":      {nothing},
		"init a.csv":                {files},
		"init a.csv --decimal":      {".", ",", nothing},
		"import":                    {"stackexchange", nothing},
		"import stackexchange a":    {folders},
		"status":                    {nothing},
		"version":                   {nothing},
	} {
		root, out := newRootCommand(), new(strings.Builder)
		root.SetOut(out)
		root.SetErr(new(strings.Builder))
		root.SetArgs(strings.Split(cobra.ShellCompRequestCmd+" "+typed+" ", " "))
		err := root.Execute()
		got := slices.DeleteFunc(strings.Split(out.String(), "\n"),
			func(line string) bool { return line == "" || line[0] == '-' })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("after %q: got %q and %v, want %q", typed, got, err, want)
		}
	}
}
