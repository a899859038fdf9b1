package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem-fs/tandem/internal/prepare/draft"
)

type initFlags struct {
	reading                          readingFlags
	label, id, out                   string
	texts, numbers, exclude, renames []string
}

func (f *initFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.label, "label", "", "find the classes in `COLUMN` (default: the one called class, label or target)")
	flags.StringVar(&f.id, "id", "", "find the rows' names, by which several files are joined, in `COLUMN` (default: one that looks like it)")
	flags.StringVar(&f.out, "out", "", "write the plan to `FILE`, which must be new, instead of standard output")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out this `COLUMN`; repeat it for more")
	flags.StringArrayVar(&f.texts, "text", nil, "read this `COLUMN` as text; repeat it for more")
	flags.StringArrayVar(&f.numbers, "number", nil, "read this `COLUMN` as numbers; repeat it for more")
	flags.StringArrayVar(&f.renames, "rename", nil, "name a column by its position from 1, as `N=NAME`; repeat it for more")
	f.reading.addTo(cmd)
}

func (f initFlags) given(flags *pflag.FlagSet) (draft.Given, error) {
	settings, err := f.reading.settings()
	for name, rows := range map[string]*int{"subheader": &settings.Subheader, "footer": &settings.Footer} {
		if flags.Changed(name) && *rows == 0 {
			*rows = -1 // as a plan's 0 is
		}
	}
	settings.Rename = map[int]string{}
	for _, rename := range f.renames {
		digits, name, _ := strings.Cut(rename, "=")
		position, _ := strconv.Atoi(digits)
		if settings.Rename[position] = name; position < 1 || name == "" {
			err = fmt.Errorf("--rename %s: give a position from 1 and a name, as in --rename 3=age", rename)
		}
	}
	given := draft.Given{Label: f.label, ID: f.id, Settings: settings, Exclude: f.exclude, Types: map[string]string{}}
	for _, name := range f.texts {
		given.Types[name] = "text"
	}
	for _, name := range f.numbers {
		given.Types[name] = "number"
	}
	return given, err
}

const quoted = `("(?:[^"\\]|\\.)*")`

// adviceForInit goes beyond flagsForKeys.
var adviceForInit = [][2]string{
	{`data\.types: \{` + quoted + `: (text|number)\}`, "--$2 $1"},
	{`data\.missing: \[` + quoted + `\]`, "--missing $1"},
	{`data\.missing: \[` + quoted + `, ` + quoted + `\]`, "--missing $1 --missing $2"},
	{`(?:data\.rename: )?\{(\d+): (\w+)\}`, "--rename $1=$2"},
	{`data\.(exclude|rename|label)\b`, "--$1"},
	{`data\.files\[\d+\]\.`, "data."},
	{`or name a column of ids in data\.id`, "or name a column of ids with --id; if they are splits, put train and test in their names"},
	{`data\.id\b`, "--id"},
}

// adviseFlags rewords the problems of a plan that the user has not seen.
func adviseFlags(message, planPath string) string {
	message = regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(strings.ToValidUTF8(planPath, "?"))+`( line \d+)?: `).ReplaceAllString(message, "")
	for _, advice := range adviceForInit {
		message = regexp.MustCompile(advice[0]).ReplaceAllString(message, advice[1])
	}
	return flagsForKeys.Replace(message)
}
