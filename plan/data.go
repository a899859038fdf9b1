package plan

import "cmp"

// Data names the table and the columns that are not features.
type Data struct {
	Paths
	Files []File `yaml:"files" doc:"One table for each view, in place of path. They are joined by id, or else by row order."`
	Reading
	Label             string            `yaml:"label" doc:"The column of classes."`
	Target            string            `yaml:"target" doc:"The column of numbers to predict, in place of label."`
	ID                string            `yaml:"id" doc:"The column that names each row. Files are joined by it, and predictions carry it."`
	Labels            Table             `yaml:"labels" doc:"A table that gives each id its label or target."`
	Unlabeled         string            `yaml:"unlabeled" oneof:"rule for unlabeled rows" doc:"Whether rows without a label or target are refused, as by default, or dropped."`
	SimilarLabels     string            `yaml:"similar_labels" oneof:"rule for similar labels" doc:"Whether labels that differ only in case, spacing, quotes or a final period or .0 are merged, or kept as different classes."`
	SimilarCategories string            `yaml:"similar_categories" oneof:"rule for similar categories" doc:"Whether categories that differ only in case, spacing or a final .0 are merged, as by default, or kept apart."`
	Category          string            `yaml:"category" doc:"A column of categories, for cbtl."`
	Weight            string            `yaml:"weight" doc:"A column of numbers that says how much each row counts in training."`
	Positive          string            `yaml:"positive" doc:"The class that roc-auc, f1 and average-precision set against the rest."`
	Taxonomy          Taxonomy          `yaml:"taxonomy" doc:"A tree of the classes, by a separator or a path."`
	Exclude           []string          `yaml:"exclude" doc:"Patterns for the columns that are not features."`
	Types             map[string]string `yaml:"types" oneof:"column type" doc:"How to read the columns that match each pattern."`
}

// Paths name a table, whole or as one file per split. In the plan's text they are relative
// to it. Load makes them paths that can be opened, and moves Train to Path.
type Paths struct {
	Path       string `yaml:"path" doc:"The table: a path relative to the plan, or an s3:// address."`
	Train      string `yaml:"train" doc:"The file of training rows, in place of path."`
	Validation string `yaml:"validation" doc:"The file of validation rows. Without one they are cut from the training rows."`
	Test       string `yaml:"test" doc:"The file of test rows."`
}

// A File holds some of the columns of every row. It may be written as its path alone.
type File struct {
	Paths
	Name   string `yaml:"name" doc:"The name of its view. It defaults to the file's name without the extension."`
	Prefix string `yaml:"prefix" doc:"What to put before the names of its features, so that they differ from another file's."`
	// Reading defaults, key by key, to that of Data.
	Reading
}

// A Table is a file beside the data. It may be written as its path alone.
type Table struct {
	Path string `yaml:"path" doc:"The table: a path relative to the plan, or an s3:// address."`
	Reading
}

// Reading says how a file is read. Each zero value leaves the matter to the reader,
// so a Subheader or Footer that the plan gives as 0 is -1.
type Reading struct {
	Format    string         `yaml:"format" oneof:"format" doc:"The file's format, if its extension does not tell."`
	Sheet     string         `yaml:"sheet" doc:"The sheet of a workbook."`
	Encoding  string         `yaml:"encoding" doc:"The encoding of a text that is not Unicode, such as windows-1252."`
	Delimiter string         `yaml:"delimiter" doc:"The character between cells, or the word tab or space."`
	Decimal   string         `yaml:"decimal" oneof:"decimal mark" doc:"The mark before the fraction of a number."`
	Header    HeaderLine     `yaml:"header" doc:"The line of the columns' names, counted from 1, or none."`
	Subheader int            `yaml:"subheader" doc:"How many rows below the header, such as one of units, are not data."`
	Footer    int            `yaml:"footer" doc:"How many rows at the end are not data."`
	Missing   []string       `yaml:"missing" doc:"More words that mark a missing value."`
	Rename    map[int]string `yaml:"rename" doc:"New names for columns, by their position from 1."`
}

// A HeaderLine counts from 1, or is NoHeader.
type HeaderLine int

// NoHeader is written "none".
const NoHeader HeaderLine = -1

// A Taxonomy has a Separator or a table of label and parent.
type Taxonomy struct {
	Separator string `yaml:"separator" doc:"What parts the levels of a label, such as the colon of LOC:city."`
	Table
	MinRows int `yaml:"min_rows" doc:"Folds the types with fewer rows into their parents, and then the only children."`
}

// Regression reports whether the plan predicts a number, and not a class.
func (d Data) Regression() bool { return d.Target != "" }

// Outcome names the column to predict: Label, or else Target.
func (d Data) Outcome() string { return cmp.Or(d.Target, d.Label) }

// Sources lists the files that hold the columns: Files, or else the one that Data itself names.
func (d Data) Sources() []File {
	if len(d.Files) > 0 {
		return d.Files
	}
	return []File{{Paths: d.Paths, Reading: d.Reading}}
}

// SplitByFile reports whether the validation or test rows have files of their own.
func (d Data) SplitByFile() bool {
	first := d.Sources()[0]
	return first.Validation != "" || first.Test != ""
}
