package draft

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/prepare"
	"github.com/tandem-fs/tandem/internal/prepare/units"
	"github.com/tandem-fs/tandem/internal/text/features/surround"
	"github.com/tandem-fs/tandem/plan"
)

const (
	// mostLeftOut and mostFeatures keep a plan short. Further columns stay as they are.
	mostLeftOut  = 20
	mostFeatures = 10
	// Among fewer rows, values are all different by chance.
	fewestRows = 20
)

// A feature is an entry that turns a text or a date into columns.
type feature struct {
	plan.Feature
	column string
}

// assignColumns finds each column's use.
func (d *Draft) assignColumns(t *table.Table, label *table.Column) {
	columns := slices.DeleteFunc(slices.Clone(t.Columns), func(c *table.Column) bool {
		return c == label || d.takeSplit(c) || c.Name != d.ID && d.takeFeature(c, t.Names)
	})
	rows := d.trainingRows()
	time := d.findTime(t, label)
	isTime := func(c *table.Column) bool { return time != nil && c.Name == time.Name }
	recurring := d.findUnit(slices.DeleteFunc(slices.Clone(columns), isTime), label, rows)
	d.settleTime(time, label, t)
	for _, c := range columns {
		if c.Name == d.ID || c.Name == d.unit || c.Name == d.time && isTime(c) {
			continue
		}
		namesRows := d.Types[c.Name] == "" && units.NamesRows(c, rows)
		why := whyNoFeature(c, label, namesRows)
		if why == "" && recurring[c] && units.MayBeID(c.Name) {
			why = "it seems to be an id, with " + count(units.CountValues(units.Of(c)), "value")
		}
		switch {
		case namesRows && d.ID == "" && d.files == nil && units.Count(units.Of(c)) == d.rows:
			d.ID = c.Name
		case why != "" && len(d.leftOut) < mostLeftOut:
			d.leftOut = append(d.leftOut, line{"- " + quote(c.Name), why})
		default:
			d.plain = append(d.plain, c)
		}
	}
}

// trainingRows lists the rows that files or the split column give to training, or else all.
func (d *Draft) trainingRows() (rows []int) {
	for row := range d.rows {
		if d.splitOf(row) == "train" {
			rows = append(rows, row)
		}
	}
	return rows
}

// splitOf returns the one of source.Splits that a row is given to. Without a given split it is train.
func (d *Draft) splitOf(row int) string {
	if d.split != nil {
		word, _ := d.split.Text(row)
		return prepare.SplitNamed(word)
	}
	for split, rows := range d.RowsBySplit {
		if row < rows {
			return source.Splits[split]
		}
		row -= rows
	}
	return "train"
}

// findUnit looks for the column to split by, and marks all that could be it. One that the user gave a type
// is wanted as a feature. If a given split tears the units, split.by would be refused. The plan then leaves
// it open, and no claim rests on the torn ones.
func (d *Draft) findUnit(columns []*table.Column, label *table.Column, rows []int) map[*table.Column]bool {
	var best units.Candidate
	recurring := map[*table.Column]bool{}
	for _, found := range units.Candidates(columns, d.ID, rows) {
		c := found.Column
		if found.Evidence == units.Doubtful || d.Types[c.Name] != "" || restates(c, label) {
			continue
		}
		recurring[c] = true
		if found.Beats(best) {
			best = found
		}
	}
	if best.Column == nil {
		return nil
	}
	parts := make([]uint16, d.rows)
	for row := range parts {
		parts[row] = uint16(slices.Index(source.Splits[:], d.splitOf(row)))
	}
	if of := units.Of(best.Column); units.Torn(of, parts) == nil {
		d.unit = best.Column.Name
		d.units = units.Count(of)
		d.unitValues = units.CountValues(of)
	}
	return recurring
}

// whyNoFeature says why a column is no feature, if it is none.
func whyNoFeature(c, label *table.Column, namesRows bool) string {
	switch {
	case c.Kind == table.Bag:
	case splitsIn(c) != nil:
		return "it names splits"
	case c.Kind == table.Text && len(dateLayouts(c)) > 1:
		return fmt.Sprintf("day or month first? To use it, list {date: %s, layout: DD/MM/YYYY} under features",
			brief(c.Name))
	case namesRows:
		return "it differs in nearly every row, as an id does"
	case c.Name == "qid":
		return "it numbers the queries"
	case c.Kind == table.Text && restates(c, label):
		return "it spells out the label or a part of it, and so would give the answer away"
	}
	return ""
}

// areCodes reports whether every text holds a digit.
func areCodes(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.ContainsFunc(text, unicode.IsDigit) })
}

// wholeValues lists up to most different values of a number column, or none if it meets a fraction.
func wholeValues(c *table.Column, most int) (values []string) {
	seen := map[float64]bool{}
	for _, x := range c.Dense() {
		switch {
		case math.IsNaN(x) || seen[x]:
		case x != math.Trunc(x):
			return nil
		case len(values) == most:
			return values
		default:
			seen[x] = true
			values = append(values, strconv.FormatFloat(x, 'f', -1, 64))
		}
	}
	return values
}

// restates reports whether in every row one of a text and the label starts with the other, as LOC:city does with LOC.
func restates(c, label *table.Column) bool {
	if label.Kind != table.Text {
		return false
	}
	for row := range c.Rows() {
		text, given := c.Text(row)
		if class, _ := label.Text(row); !given || !strings.HasPrefix(text, class) && !strings.HasPrefix(class, text) {
			return false
		}
	}
	return len(c.Keys) > 1
}

// splitsIn lists the splits that a column names, or nil if it holds anything else or no training rows.
func splitsIn(c *table.Column) (splits []string) {
	for _, key := range c.Keys {
		split := prepare.SplitNamed(key)
		if split == "" || c.Kind != table.Text {
			return nil
		}
		splits = append(splits, split)
	}
	if !slices.Contains(splits, "train") {
		return nil
	}
	return splits
}

// takeSplit makes a column the split column if it can be, and reports whether it did.
func (d *Draft) takeSplit(c *table.Column) bool {
	splits := splitsIn(c)
	if len(splits) < 2 || len(c.Codes) < d.rows || d.split != nil || d.splitByFile() {
		return false
	}
	d.split = c
	d.untested = !slices.Contains(splits, "test")
	return true
}

func (d *Draft) splitByFile() bool { return d.splits[1]+d.splits[2] != "" }

// takeFeature makes a column of dates or prose an entry of features, and reports whether it did.
func (d *Draft) takeFeature(c *table.Column, names []string) bool {
	if c.Kind != table.Text || len(c.Keys) < 2 || len(d.features) == mostFeatures {
		return false
	}
	f := feature{column: c.Name}
	switch layouts := dateLayouts(c); len(layouts) {
	case 0:
		f.Feature = prose(c)
	case 1:
		f.Date, f.Layout = c.Name, layouts[0]
	}
	if f.Text == "" && f.Date == "" {
		return false
	}
	d.addFeature(f, names)
	return true
}

func (d *Draft) addFeature(f feature, names []string) {
	// The new columns must not be mistaken for any other.
	clashes := func(name string) bool {
		return strings.HasPrefix(name, f.Name+".") || name == f.Name && name != f.column
	}
	f.Name = f.column
	for slices.ContainsFunc(names, clashes) {
		f.Name += "_"
	}
	d.features = append(d.features, f)
}

// dateLayouts lists the layouts in which all of a text column's values are dates. "" is none needed.
func dateLayouts(c *table.Column) (layouts []string) {
	if len(c.Keys) == 0 || !areCodes(c.Keys[:1]) {
		return nil
	}
	for _, layout := range []string{
		"", "DD/MM/YYYY", "MM/DD/YYYY", "DD.MM.YYYY", "DD-MM-YYYY", "MM-DD-YYYY", "DD/MM/YY", "MM/DD/YY",
	} {
		// The first value alone rules out most layouts cheaply.
		if !areDates(c.Keys[:1], layout) || !areDates(c.Keys, layout) {
			continue
		}
		layouts = append(layouts, layout)
		if layout == "" {
			break
		}
	}
	return layouts
}

func areDates(texts []string, layout string) bool {
	t := &table.Table{Rows: len(texts), Columns: []*table.Column{table.NewTexts("date", texts)}}
	_, err := surround.Columns(context.Background(), plan.Feature{Date: "date", Layout: layout}, t, nil, 1)
	return err == nil
}

var closingTag = regexp.MustCompile(`</[a-zA-Z]+>`)

// prose returns the entry for a column of sentences, which are long and seldom recur, or else a zero one.
func prose(c *table.Column) (f plan.Feature) {
	const sampled, fewestWords = 200, 4
	var texts, words, kana, marked int
	for i := 0; i < len(c.Keys); i += 1 + len(c.Keys)/sampled {
		texts++
		words += len(strings.Fields(c.Keys[i]))
		if closingTag.MatchString(c.Keys[i]) {
			marked++
		}
		if strings.ContainsFunc(c.Keys[i], func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }) {
			kana++
		}
	}
	japanese := 2*kana > texts
	if 5*len(c.Keys) < len(c.Codes) || words < fewestWords*texts && !japanese {
		return f
	}
	f.Text = c.Name
	f.HTML = 10*marked > texts
	if japanese {
		f.Language = "ja"
	}
	return f
}
