package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/sys/durable"
	"github.com/tandem-fs/tandem/internal/text/corpus/stackexchange"
)

type importFlags struct {
	stackexchange.Options
	out, category string
}

func newImportCommand() *cobra.Command {
	var flags importFlags
	cmd := &cobra.Command{
		Use:   "import stackexchange DIR...",
		Short: "Turn Stack Exchange dumps into a table of questions",
		Long: "Turn Stack Exchange dumps into a table of questions.\n\n" +
			"Each DIR is named after its site, and holds Posts.xml and Users.xml.",
		Example: "  tandem import stackexchange coffee --out questions.jsonl\n" +
			"  tandem import stackexchange coffee travel --language en --sample 260 --out questions.jsonl",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 || args[0] != "stackexchange" {
				return errors.New("name the kind of dump and its folder, as in: " +
					"tandem import stackexchange coffee --out questions.jsonl")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return importDumps(cmd, args[1:], flags) },
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "write the table to `FILE`, which ends in .jsonl")
	cmd.Flags().StringVar(&flags.Language, "language", "",
		"drop questions that are clearly not in the language `CODE`, such as en")
	cmd.Flags().StringVar(&flags.category, "category", "site", "take as a question's category its `site|tag`")
	cmd.Flags().IntVar(&flags.Sample, "sample", 0, "keep at most `N` questions of each category (default: all)")
	cmd.Flags().Uint64Var(&flags.Seed, "seed", 1, "seed the sample with `N`")
	cmd.Flags().BoolVar(&flags.Reputation, "reputation", false,
		"add the asker's reputation as of the dump, which tells of what came after the question")
	require(cmd, "out")
	return cmd
}

func importDumps(cmd *cobra.Command, dirs []string, flags importFlags) error {
	flags.ByTag = flags.category == "tag"
	if !flags.ByTag && flags.category != "site" {
		return usageError(fmt.Errorf("--category is %q; give site or tag", flags.category))
	}
	if flags.Sample < 0 {
		return usageError(errors.New("--sample is negative; give a number of questions"))
	}
	return writeJSONLines(flags.out, stackexchange.Files(dirs), func(w io.Writer) error {
		questions, seen, err := stackexchange.Import(cmd.Context(), dirs, flags.Options)
		if err != nil {
			return usageError(err)
		}
		if len(questions) == 0 {
			return usageError(fmt.Errorf("none of %d questions is kept; check the folders and --language", seen))
		}
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		for _, question := range questions {
			if err := encoder.Encode(question); err != nil {
				return err
			}
		}
		cmd.PrintErrf("Kept %d of %d questions.\n", len(questions), seen)
		return nil
	})
}

// writeJSONLines replaces the file of --out if write succeeds, and keeps it as private as the inputs.
// A bad path fails before the work starts.
func writeJSONLines(path string, inputs []string, write func(io.Writer) error) error {
	if filepath.Ext(path) != ".jsonl" {
		return usageError(fmt.Errorf("--out is %s; end it in .jsonl, since the table is JSON Lines", path))
	}
	opened := false
	err := durable.Write(path, durable.Options{Private: durable.Exposes(path, inputs...)}, func(w io.Writer) error {
		opened = true
		return write(w)
	})
	if !opened {
		return usageError(fmt.Errorf("--out must be in a folder that can be written: %w", err))
	}
	return err
}
