package main

import (
	"cmp"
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
	"github.com/tandem-fs/tandem/plan"
)

// readingFlags say how new rows are read, where that differs from how the job read its own.
type readingFlags struct {
	given  table.Settings
	header string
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
	flags.StringArrayVar(&s.Missing, "missing", nil, "read this `WORD` too as a missing value; repeat it for more")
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

// source returns the way in which a model's job read its files, with the flags laid over it.
func (f readingFlags) source(saved *model.Saved, paths []string) (src source.Source, err error) {
	over, err := f.settings()
	if err != nil {
		return src, err
	}
	if err := json.Unmarshal(saved.Source, &src); saved.Source != nil && err != nil {
		return src, fmt.Errorf("the model's source is damaged: %w", err)
	}
	src, err = src.For(paths)
	for i := range src.Files {
		s := &src.Files[i].Settings
		s.Format = cmp.Or(over.Format, s.Format)
		s.Sheet = cmp.Or(over.Sheet, s.Sheet)
		s.Encoding = cmp.Or(over.Encoding, s.Encoding)
		s.Delimiter = cmp.Or(over.Delimiter, s.Delimiter)
		s.Decimal = cmp.Or(over.Decimal, s.Decimal)
		s.Header = cmp.Or(over.Header, s.Header)
		s.Subheader = over.Subheader
		s.Footer = over.Footer
		s.Missing = slices.Concat(s.Missing, over.Missing)
	}
	return src, err
}

// readingFlagNames are the settings for which readingFlags has a flag.
var readingFlagNames = []string{
	"format", "sheet", "encoding", "delimiter", "decimal", "header", "subheader", "footer", "missing",
}

// withReadingFlags words a reader's advice for a command that has readingFlags and no plan.
func withReadingFlags(err error) error { return advice.Wording{Setting: readingFlag}.Apply(err) }

func readingFlag(s advice.Setting) string {
	if slices.Contains(readingFlagNames, s.Name) {
		return s.Flag()
	}
	return s.String()
}
