package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/examples"
	"github.com/tandem-fs/tandem/plan"
)

func newExampleCommand() *cobra.Command {
	names, _ := fs.Glob(examples.Jobs, "*") // the pattern is well formed
	return &cobra.Command{
		Use:       "example " + strings.Join(names, "|"),
		Short:     "Write an example's plan and data into a new folder of that name",
		Example:   "  tandem example digits\n  tandem run digits/plan.yaml --out results",
		ValidArgs: names,
		Args:      exactly(1, "one of "+strings.Join(names, ", ")),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			if !slices.Contains(names, name) {
				return usageError(fmt.Errorf("there is no example %q: %s", name, plan.Suggest(name, names)))
			}
			if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
				return usageError(fmt.Errorf("%s is here already: move it, or go to another folder", name))
			}
			files, err := fs.Sub(examples.Jobs, name)
			if err == nil {
				err = os.CopyFS(name, files)
			}
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s/. Next: tandem run %[1]s/plan.yaml --out results\n",
					name)
			}
			return err
		},
	}
}
