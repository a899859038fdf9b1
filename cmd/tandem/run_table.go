package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/output/terminal"
	"github.com/tandem-fs/tandem/internal/prepare"
	"github.com/tandem-fs/tandem/internal/prepare/draft"
	"github.com/tandem-fs/tandem/internal/sys/spill"
	"github.com/tandem-fs/tandem/plan"
)

// folderSuffix ends the name of a job's folder, unless the user names it.
const folderSuffix = ".tandem"

func tablesOrOnePlan(cmd *cobra.Command, args []string) error {
	if at := slices.IndexFunc(args, hasPlanExtension); at >= 0 && len(args) > 1 {
		return fmt.Errorf("%s is a plan, which names its own data: name one plan, or only tables", args[at])
	}
	return exactly(max(len(args), 1), "a table or a plan")(cmd, args)
}

// namesTables tells whether a command's arguments are tables or a plan, and refuses flags that do not fit.
// Only a flag that was typed counts against a plan, as a variable may be meant for another command.
func namesTables(args []string, flags *pflag.FlagSet) (bool, error) {
	var typed string
	flags.Visit(func(flag *pflag.Flag) {
		if wasTyped(flag) && flag.Annotations[forTables] != nil {
			typed = flag.Name
		}
	})
	switch path := args[0]; {
	case len(args) > 1:
		return true, nil
	case typed == "":
		return prepare.IsTable(path) && !isPlan(path), nil
	case isPlan(path):
		return false, fmt.Errorf("%s is a plan, and --%s is for a table: "+
			"leave the flag out and set it in the plan, or name the table instead", path, typed)
	}
	return true, nil
}

func hasPlanExtension(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml"
}

func isPlan(path string) bool {
	if hasPlanExtension(path) {
		return true
	}
	_, err := plan.Load(path)
	return err == nil
}

// A draftedPlan is one that tandem run or tandem check has written for a table.
type draftedPlan struct {
	text []byte
	// summary says what was chosen, and why.
	summary string
	// memo holds the table, so that preparing need not parse it again.
	memo  *source.Memo
	space *spill.Space
}

func runTables(ctx context.Context, paths []string, given draft.Given, flags runFlags, stdout io.Writer) error {
	local := newLocalJob(flags)
	if given.Label == "" {
		return usageError(withInitFlags(askForOutcome(ctx, paths, given, local.space)))
	}
	given.Name = stemOf(paths[0])
	if flags.out == "" {
		flags.out = folderName(given.Name + "-" + given.Label)
	}
	planPath := filepath.Join(flags.out, jobdir.PlanFile)
	drafted := &draftedPlan{memo: new(source.Memo), space: local.space}
	p, err := drafted.write(ctx, paths, given, planPath)
	if err != nil {
		return usageError(suggestResume(withInitFlags(err), flags.out))
	}
	return local.start(ctx, p, drafted, flags, stdout)
}

// write lets go of the draft, which holds on to the table.
func (d *draftedPlan) write(ctx context.Context, paths []string, given draft.Given, path string) (*plan.Plan, error) {
	made, err := draftPlan(ctx, paths, given, path, d.memo, d.space)
	if err != nil {
		return nil, err
	}
	d.text = made.Text()
	var choices [][]string
	for _, choice := range made.Choices() {
		choices = append(choices, []string{"  " + choice.Setting, choice.Why})
	}
	d.summary = terminal.Printable(strings.Join(paths, ", ")) + ": " + made.Size() + "\n" + tabulate(choices)
	return plan.Parse(path, d.text)
}

// save puts the plan in its job's folder, and says so.
func (d *draftedPlan) save(dir *jobdir.Dir) error {
	written, err := dir.WritePlan(d.text)
	if err != nil {
		return err
	}
	advice := "to change more than flags can, edit it and run it with another --out"
	if !written {
		advice = "it differs from what this command drafts, and is neither used nor overwritten"
	}
	path := filepath.Join(dir.Path(), jobdir.PlanFile)
	fmt.Fprintf(os.Stderr, "plan: %s (%s)\n\n", terminal.Printable(path), advice)
	return nil
}

// askForOutcome lists the columns that may be the label. Unlike tandem init, which only prints its guess,
// a job takes none for it by its name.
func askForOutcome(ctx context.Context, paths []string, given draft.Given, space *spill.Space) error {
	if _, err := namedFiles(ctx, paths, given, jobdir.PlanFile, space); err != nil {
		return err
	}
	return fmt.Errorf("%s is a table: %w", paths[0], askForLabel(ctx, paths, given, space))
}

// suggestLabel follows the error of a file that is nothing like a plan, and whose name does not say what it is.
func suggestLabel(err error, path string) error {
	if info, absent := os.Stat(path); absent != nil || !info.Mode().IsRegular() || hasPlanExtension(path) {
		return err
	}
	return errors.Join(err, fmt.Errorf("if %s is a table, %w", path, draft.ErrNoLabel))
}

// stemOf returns a file's name without its folder and extensions.
func stemOf(path string) string {
	stem, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	return stem
}

// folderName turns any text into the name of a folder here, which needs no quotes and is no flag.
func folderName(text string) string {
	const mostLetters = 60 // of up to four bytes, in a name of at most 255
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	name := []rune(strings.Join(strings.FieldsFunc(text, separates), "-"))
	if len(name) == 0 {
		return "job" + folderSuffix
	}
	return string(name[:min(len(name), mostLetters)]) + folderSuffix
}
