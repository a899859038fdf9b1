package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/learn/model"
	"github.com/tandem-fs/tandem/internal/sys/spill"
	"github.com/tandem-fs/tandem/plan"
)

// readingFlags say how new rows are read, where that differs from how the job read its own.
type readingFlags struct {
	given   table.Settings
	header  string
	renames []string
}

func (f *readingFlags) addTo(cmd *cobra.Command) {
	flags, s := cmd.Flags(), &f.given
	flags.StringVar(&s.Format, "format", "", "read the data as this `FORMAT`: "+strings.Join(tablefile.Formats(), ", "))
	flags.StringVar(&s.Sheet, "sheet", "", "read the workbook's sheet called `NAME`")
	flags.StringVar(&s.Encoding, "encoding", "", "read text in the encoding `NAME`, such as windows-1252")
	flags.StringVar(&s.Delimiter, "delimiter", "",
		"split the cells at this `CHARACTER`, which may be the word tab or space")
	flags.StringVar(&s.Decimal, "decimal", "", "read this `MARK`, a point or a comma, before the fraction of a number")
	flags.StringVar(&f.header, "header", "", "find the columns' names on this `LINE`, or nowhere if it is \"none\"")
	flags.IntVar(&s.Subheader, "subheader", 0, "leave out `N` rows below the header")
	flags.IntVar(&s.Footer, "footer", 0, "leave out `N` rows at the end")
	flags.StringArrayVar(&s.Missing, "missing", nil,
		"read this `WORD` too as a missing value, or in one column if given as COLUMN=WORD; repeat it for more")
	flags.StringArrayVar(&f.renames, "rename", nil,
		"name a column by its position from 1, as `N=NAME`; repeat it for more")
}

func (f readingFlags) settings() (s table.Settings, err error) {
	s = f.given
	s.Delimiter = cmp.Or(map[string]string{"tab": "\t", `\t`: "\t", "space": " "}[s.Delimiter], s.Delimiter)
	if f.header == "none" {
		s.Header = int(plan.NoHeader)
	} else if f.header != "" {
		s.Header, err = strconv.Atoi(f.header)
		if err != nil || s.Header < 1 {
			return s, errors.New("--header takes the number of a line, counted from 1, or the word none")
		}
	}
	s.Rename = map[int]string{}
	for _, rename := range f.renames {
		digits, name, _ := strings.Cut(rename, "=")
		position, _ := strconv.Atoi(digits)
		if position < 1 || name == "" {
			return s, fmt.Errorf("--rename %s: give a position from 1 and a name, as in --rename 3=age", rename)
		}
		s.Rename[position] = name
	}
	switch {
	case s.Format != "" && !slices.Contains(tablefile.Formats(), s.Format):
		return s, fmt.Errorf("--format %s is unknown: %s", s.Format, plan.Suggest(s.Format, tablefile.Formats()))
	case len(s.Delimiter) > 1 || strings.ContainsAny(s.Delimiter, "\"\r\n"):
		return s, errors.New(`--delimiter takes the one character between cells, such as ";", or the word tab or space`)
	case !slices.Contains([]string{"", ".", ","}, s.Decimal):
		return s, errors.New(`--decimal takes "." or ","`)
	}
	return s, nil
}

// source returns the way to read some raw columns of new files: as the flags say, or else as suits each file.
func (f readingFlags) source(
	ctx context.Context, saved *model.Saved, paths, without []string, kinds map[string]table.Kind, space *spill.Space,
) (src source.Source, err error) {
	given, err := f.settings()
	if err != nil {
		return src, err
	}
	if len(paths) > 1 && len(f.renames)+len(without) > 0 {
		return src, errors.New("--rename and --without are for one file: give each file a header with the plan's names")
	}
	if err := json.Unmarshal(saved.Source, &src); saved.Source != nil && err != nil {
		return src, fmt.Errorf("the model's source is damaged: %w", err)
	}
	src.Files = withPrefixedWords(src.Files, given.Missing)
	src, err = src.In(space).Settle(ctx, paths, source.Given{Settings: given, Without: without}, source.Trained{
		Kinds: kinds, Names: saved.Names, Label: saved.Label, Classes: saved.Classes,
		Outliers: saved.Outliers, FirstRelease: !saved.HasProfiles(),
	})
	if err != nil {
		return src, err
	}
	return src, checkLayoutFlags(given, src.Files, paths)
}

// checkLayoutFlags refuses flags that no file would heed. A file's format may be the job's, so it must be settled.
func checkLayoutFlags(given table.Settings, files []source.File, paths []string) error {
	if given.Subheader <= 0 && given.Footer <= 0 && len(given.Rename) == 0 {
		return nil
	}
	for i, f := range files {
		if tablefile.MayHaveLayout(paths[i], f.Format) {
			return nil
		}
	}
	return fmt.Errorf("--subheader, --footer and --rename are for delimited text and workbooks, and %s is "+
		"neither: leave them out, and make that change in the file", paths[0])
}

// withPrefixedWords hands a word such as lab.age=-1 to the file whose prefix it has, under that file's own name.
func withPrefixedWords(files []source.File, missing []string) []source.File {
	files = slices.Clone(files)
	for i, f := range files {
		for _, word := range missing {
			if own, found := strings.CutPrefix(word, f.Prefix); found && f.Prefix != "" && strings.Contains(own, "=") {
				files[i].Missing = append(files[i].Missing, own)
			}
		}
	}
	return files
}

// readingFlagNames are the settings for which readingFlags has a flag.
var readingFlagNames = []string{
	"format", "sheet", "encoding", "delimiter", "decimal", "header", "subheader", "footer", "missing", "rename",
}

// withReadingFlags words a reader's advice for a command that has readingFlags and no plan.
func withReadingFlags(err error) error { return advice.Wording{Setting: readingFlag}.Apply(err) }

func readingFlag(s advice.Setting) string {
	if slices.Contains(readingFlagNames, s.Name) {
		return s.Flag()
	}
	return s.String()
}
