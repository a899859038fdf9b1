package draft

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// Text returns the plan as far as it is known.
func (d *Draft) Text() []byte {
	var p page
	if d.rows == 0 {
		d.writeData(&p)
		return []byte(p.String())
	}
	for _, write := range []func(*page){
		d.writeColumns, d.writeData, d.writeSplit, d.writeFeatures, d.writeViews, writeDefaults,
	} {
		var section page
		write(&section)
		if section.Len() > 0 && p.Len() > 0 {
			p.WriteString("\n")
		}
		p.WriteString(section.String())
	}
	return []byte(p.String())
}

func (d *Draft) writeColumns(p *page) {
	p.add(0, line{remark: fmt.Sprintf("A first plan for %s. Each line is a guess that you may change.",
		count(d.rows, "row"))})
	names := map[table.Kind][]string{}
	for _, c := range d.plain {
		names[c.Kind] = append(names[c.Kind], c.Name)
	}
	words := map[table.Kind]string{table.Number: "numbers", table.Text: "categories", table.Bag: "lists or maps"}
	for _, kind := range []table.Kind{table.Number, table.Text, table.Bag} {
		if of := names[kind]; of != nil {
			examples := some(of, mostShown, brief)
			p.add(0, line{remark: fmt.Sprintf("%s of %s: %s", count(len(of), "column"), words[kind], examples)})
		}
	}
}

func (d *Draft) writeData(p *page) {
	if d.Name != "" {
		p.add(0, line{text: "name: " + quote(d.Name)})
	}
	p.add(0, line{text: "data:"})
	d.writePaths(p)
	d.writeReading(p)
	p.add(1, d.labelLine())
	p.add(1, d.labelRules...)
	if d.ID != "" {
		p.add(1, d.idLine())
	}
	if len(d.Exclude)+len(d.leftOut) > 0 {
		p.add(1, line{text: "exclude:"})
	}
	for _, name := range d.Exclude {
		p.add(2, line{text: "- " + quote(name)})
	}
	p.add(2, d.leftOut...)
}

func (d *Draft) idLine() line {
	return line{"id: " + quote(d.ID), "it names the rows, so it is no feature"}
}

func (d *Draft) labelLine() line {
	label := line{d.outcomeKey() + ": " + quote(d.Label), d.whyTarget}
	if d.whyTarget == "" && len(d.targets) > 0 {
		label.remark = fmt.Sprintf("numbers from %v to %v", slices.Min(d.targets), slices.Max(d.targets))
	}
	if d.classes != nil {
		label.remark = count(len(d.classes), "class") + ": " + some(d.classes, mostShown, func(c class) string {
			return fmt.Sprintf("%s (%d)", brief(c.name), c.rows)
		})
	}
	return label
}

func (d *Draft) writePaths(p *page) {
	switch {
	case d.files != nil && d.ID == "":
		p.add(1, line{"files:", "one for each view, joined by row order"})
	case d.files != nil:
		p.add(1, line{"files:", "one for each view, joined by id"})
	case d.splitByFile():
		for split, path := range d.splits {
			if path != "" {
				p.add(1, line{text: source.Splits[split] + ": " + quote(path)})
			}
		}
	default:
		p.add(1, line{text: "path: " + quote(d.splits[0])})
		if d.LikelyTest != "" && d.split == nil {
			p.add(1, line{remark: "test: " + quote(d.LikelyTest) + "  # if this file holds the test rows"})
		}
	}
	for _, f := range d.files {
		p.add(2, line{text: "- {path: " + quote(f.path) + ", name: " + quote(f.name) + option("prefix", f.prefix) + "}"})
	}
}

// option continues a map on one line, if there is a value.
func option(key, value string) string {
	if value == "" {
		return ""
	}
	return ", " + key + ": " + quote(value)
}

func (d *Draft) writeReading(p *page) {
	s := d.Settings
	set := func(key, value string, given bool) {
		if given {
			p.add(1, line{text: key + ": " + value})
		}
	}
	for _, pair := range [][2]string{
		{"format", s.Format}, {"sheet", s.Sheet}, {"encoding", s.Encoding},
		{"delimiter", s.Delimiter}, {"decimal", s.Decimal},
	} {
		set(pair[0], quote(pair[1]), pair[1] != "")
	}
	set("header", "none", s.Header < 0)
	set("header", strconv.Itoa(s.Header), s.Header > 0)
	set("subheader", strconv.Itoa(max(s.Subheader, 0)), s.Subheader != 0)
	set("footer", strconv.Itoa(max(s.Footer, 0)), s.Footer != 0)
	set("missing", list(s.Missing), len(s.Missing) > 0)
	set("rename", "{"+some(slices.Sorted(maps.Keys(s.Rename)), len(s.Rename), func(position int) string {
		return fmt.Sprintf("%d: %s", position, quote(s.Rename[position]))
	})+"}", len(s.Rename) > 0)
	set("types", "{"+some(slices.Sorted(maps.Keys(d.Types)), len(d.Types), func(name string) string {
		return quote(name) + ": " + quote(d.Types[name])
	})+"}", len(d.Types) > 0)
}

// splitLines are those of the split, but for its time.
func (d *Draft) splitLines() (lines []line) {
	const fewUnits, folds = 30, 5
	switch {
	case d.split != nil:
		lines = append(lines, line{"column: " + quote(d.split.Name), "it says which rows are for training"})
	case d.splitByFile():
	case d.unit != "" && d.units < fewUnits:
		lines = append(lines, line{fmt.Sprint("test_folds: ", folds), fmt.Sprintf(
			"a fifth of %s is too few for any result to be significant, so each is tested in turn",
			count(d.units, "unit"))})
	}
	if d.untested {
		lines = append(lines, line{"test: 0", "no rows are marked as test rows, so there will be no test figures"})
	}
	if d.unit != "" {
		lines = append(lines, line{"by: " + quote(d.unit), fmt.Sprintf(
			"the rows of each of its %s stay in one part; if it is a mere category, write independent: true instead",
			count(d.unitValues, "value"))})
	}
	return lines
}

func (d *Draft) writeSplit(p *page) {
	lines := append(d.splitLines(), d.timeLines()...)
	if !slices.ContainsFunc(lines, func(l line) bool { return l.text != "" }) {
		p.add(0, lines...)
		return
	}
	p.add(0, line{text: "split:"})
	p.add(1, lines...)
}

const whyFeatures = "each turns a text or a date into columns to select from"

func (d *Draft) writeFeatures(p *page) {
	if d.features != nil {
		p.add(0, line{"features:", whyFeatures})
	}
	for _, f := range d.features {
		entry := "- {text: "
		if f.Date != "" {
			entry = "- {date: "
		}
		entry += quote(f.column)
		if f.Name != f.column {
			entry += option("name", f.Name)
		}
		if f.HTML {
			entry += ", html: true"
		}
		p.add(1, line{text: entry + option("language", f.Language) + option("layout", f.Layout) + "}"})
	}
}

func (d *Draft) writeViews(p *page) {
	if d.views == nil {
		return
	}
	if d.files != nil {
		p.add(0, line{text: "views:"})
	} else {
		p.add(0, line{"views:", "by how the columns' names start"})
	}
	for _, v := range d.views {
		entry := line{text: "- {name: " + quote(v.name)}
		if v.patterns != nil {
			entry.text += ", groups: " + list(v.patterns)
		}
		entry.text += "}"
		if v.features == 0 {
			entry.remark = count(v.columns, "column")
		}
		p.add(1, entry)
	}
	p.add(0, d.strategies())
}

// strategies lists the default ones, less any in which the views vote and would not fit or be too slow.
// Views that are only a guess from the columns' names are not worth that time unasked.
func (d *Draft) strategies() line {
	const mostCombinations = 1e7
	combinations := 1.0 // of one group from each view
	for _, v := range d.views {
		combinations *= float64(v.size())
	}
	var names []string
	var remark string
	for _, name := range search.StrategyNames(func(s search.Strategy) bool { return s.Default }) {
		switch s, _ := search.StrategyNamed(name); {
		case !s.Votes():
			names = append(names, name)
		case !s.Takes(len(d.views)):
		case len(d.views) == 2 && combinations > mostCombinations:
			remark = name + " tries every combination of groups: if you add it, see how long tandem check says that takes"
		case d.files == nil:
			remark = "add " + name + " to try a model of each view with a vote, which takes several times as long"
		default:
			names = append(names, name)
			remark = "one model of the views together, and a model of each with a vote"
		}
	}
	return line{"strategies: " + list(names), remark}
}

func writeDefaults(p *page) {
	p.add(0,
		line{remark: "The learners, the metric, the folds and the size are left to the defaults, which fit the table."},
		line{remark: "tandem check shows them, and the key that overrules each."})
}
