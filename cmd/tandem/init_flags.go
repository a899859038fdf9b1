package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/prepare/draft"
)

// initFlags say what a drafted plan need not guess.
type initFlags struct {
	reading                                readingFlags
	label, target, id, time, similarLabels string
	texts, numbers, exclude                []string
}

// forTables is the annotation of these flags.
const forTables = "for tables"

// addTo must come before the command gets any other flag.
func (f *initFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.label, "label", "", "find the classes in `COLUMN`")
	flags.StringVar(&f.target, "target", "", "predict the numbers in `COLUMN`, instead of classes")
	flags.StringVar(&f.id, "id", "",
		"find the rows' names, by which several files are joined, in `COLUMN` (default: one that looks like it)")
	flags.StringVar(&f.time, "time", "",
		"score on rows that are later in `COLUMN`, or in no column if it is \"none\" (default: one that looks like it)")
	flags.StringVar(&f.similarLabels, "similar-labels", "",
		"for labels that are spelled almost alike, follow this `RULE`: merge or keep")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out this `COLUMN`; repeat it for more")
	flags.StringArrayVar(&f.texts, "text", nil, "read this `COLUMN` as text; repeat it for more")
	flags.StringArrayVar(&f.numbers, "number", nil, "read this `COLUMN` as numbers; repeat it for more")
	f.reading.addTo(cmd)
	flags.VisitAll(func(flag *pflag.Flag) { cobra.CheckErr(flags.SetAnnotation(flag.Name, forTables, []string{"true"})) })
}

func (f initFlags) given(flags *pflag.FlagSet) (draft.Given, error) {
	settings, err := f.reading.settings()
	for name, rows := range map[string]*int{"subheader": &settings.Subheader, "footer": &settings.Footer} {
		if flags.Changed(name) && *rows == 0 {
			*rows = -1 // as a plan's 0 is
		}
	}
	given := draft.Given{Label: f.label, ID: f.id, Settings: settings, Exclude: f.exclude, Types: map[string]string{}}
	given.SimilarLabels = f.similarLabels
	given.Time = f.time
	if f.target != "" {
		if f.label != "" || f.similarLabels != "" {
			return given, errors.New("--target predicts a number, and --label and --similar-labels are for classes: " +
				"keep one kind")
		}
		given.Label = f.target
		given.Regression = true
	}
	for _, name := range f.texts {
		given.Types[name] = "text"
	}
	for _, name := range f.numbers {
		given.Types[name] = "number"
	}
	return given, err
}

// withInitFlags words the problems of a plan that the user has not seen: by flags, and without its lines.
func withInitFlags(err error) error {
	if errors.Is(err, source.ErrRowOrder) {
		err = fmt.Errorf("%w; if they are splits, put train and test in their names", err)
	}
	return advice.Wording{Setting: initFlag, Omit: isLineOfPlan}.Apply(err)
}

func isLineOfPlan(err error) bool {
	_, is := err.(interface{ PlanLine() int })
	return is
}

func initFlag(s advice.Setting) string {
	switch s.Name {
	case "types":
		if entry, ok := s.Value.(advice.Entry); ok {
			return fmt.Sprintf("--%v %v", entry.Value, entry.Key)
		}
		return "--text"
	case "similar_labels":
		return "--similar-labels"
	case "label", "target", "id", "exclude":
		return s.Flag()
	}
	return readingFlag(s)
}
