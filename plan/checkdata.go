package plan

import (
	"cmp"
	"reflect"

	"golang.org/x/text/unicode/norm"
)

func (l *loader) checkData() {
	d := &l.Data
	l.checkReading("data", &d.Reading)
	if len(d.Files) == 0 {
		l.checkPaths("data", &d.Paths)
	} else {
		l.checkFiles()
	}
	l.checkOutcome()
	if l.Has("data.labels") && d.Labels.Path == "" {
		l.fail("data.labels.path", "data.labels needs a path, as in labels: labels.csv")
	}
	if d.Labels.Path != "" && d.ID == "" {
		l.fail("data.labels", "data.labels is joined by id: name that column in data.id")
	}
	if t := d.Taxonomy; l.Has("data.taxonomy") && (t.Separator == "") == (t.Path == "") {
		l.fail("data.taxonomy", `data.taxonomy needs either a separator or a path, as in {separator: ":"}`)
	}
	l.checkReading("data.labels", &d.Labels.Reading)
	l.checkReading("data.taxonomy", &d.Taxonomy.Reading)
}

// checkOutcome checks what is to be predicted, and refuses beside a target the keys that only classes have.
func (l *loader) checkOutcome() {
	switch d := l.Data; {
	case d.Outcome() == "" && !l.broken["data.target"]:
		l.fail("data.label", "data.label is missing: name the column that holds the classes, "+
			"or name a number to predict in data.target")
	case d.Label != "" && d.Regression():
		l.fail("data.target", "data.label and data.target both say what to predict: "+
			"keep label for classes, or target for a number")
	case d.Regression():
		for _, key := range []string{"data.positive", "data.taxonomy", "data.similar_labels"} {
			if l.Has(key) {
				l.fail(key, "%s is for classes, and data.target is a number: "+
					"remove it, or name the column in data.label", key)
			}
		}
	}
}

// outcomeNoun is what a message calls the column to predict.
func (l *loader) outcomeNoun() string {
	if l.Data.Regression() {
		return "target"
	}
	return "label"
}

func (l *loader) checkPaths(key string, p *Paths) {
	l.exclusive(child(key, "path"), child(key, "train"))
	p.Path = cmp.Or(p.Path, p.Train)
	p.Train = ""
	if p.Path == "" && !l.broken[child(key, "train")] && !l.broken["data.files"] {
		l.fail(child(key, "path"), "%s.path is missing: name the table, as in data: {path: table.csv, label: class}", key)
	}
	if p.Test != "" && (p.Test == p.Path || p.Test == p.Validation) {
		l.fail(child(key, "test"), "%s holds other rows too, so it cannot be the test file: "+
			"name another, or leave %s.test out to split at random", p.Test, key)
	}
	if p.Validation != "" && p.Validation == p.Path {
		l.fail(child(key, "validation"), "%s is the training file too: "+
			"name another, or leave %s.validation out to cut its rows from that file", p.Path, key)
	}
}

// checkFiles checks the files of the views, and names them.
func (l *loader) checkFiles() {
	for _, name := range []string{"path", "train", "validation", "test", "rename"} {
		if l.Has("data." + name) {
			l.fail("data."+name, "data.%s cannot stand beside data.files: give it in an entry of that list", name)
		}
	}
	names := map[string]string{}
	first := &l.Data.Files[0]
	for i := range l.Data.Files {
		key, f := item("data.files", i), &l.Data.Files[i]
		l.checkPaths(key, &f.Paths)
		l.checkReading(key, &f.Reading)
		f.inherit(l.Data.Reading)
		if (f.Validation == "") != (first.Validation == "") || (f.Test == "") != (first.Test == "") {
			l.fail(key, "%s and data.files[0] have files for different splits: "+
				"give each the same of train, validation and test", key)
		}
		f.Name = cmp.Or(f.Name, norm.NFC.String(stem(f.Path)))
		if line, taken := l.claim(names, f.Name, key); taken && f.Path != "" {
			l.fail(key, "the file on line %d is also called %q: give one a name, as in {path: %s, name: other}",
				line, f.Name, f.Path)
		}
	}
}

// inherit fills in the keys that r leaves out.
func (r *Reading) inherit(from Reading) {
	for field, value := range reflect.ValueOf(r).Elem().Fields() {
		if value.IsZero() {
			value.Set(reflect.ValueOf(from).FieldByIndex(field.Index))
		}
	}
}

var delimiterWords = map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "comma": ",", "semicolon": ";"}

// checkReading checks the keys that say how a file is read.
func (l *loader) checkReading(key string, r *Reading) {
	for name, rows := range map[string]*int{"subheader": &r.Subheader, "footer": &r.Footer} {
		if l.Has(child(key, name)) && *rows == 0 {
			*rows = -1
		}
	}
	r.Delimiter = cmp.Or(delimiterWords[r.Delimiter], r.Delimiter)
	if d := r.Delimiter; d != "" && (len(d) > 1 || d == `"` || d == "\n" || d == "\r") {
		l.fail(child(key, "delimiter"), `%s.delimiter is %.60q: `+
			`give the one character between cells, such as ";", or the word tab or space`, key, d)
	}
}

// checkSplitFiles holds the split against the files that settle some of it.
func (l *loader) checkSplitFiles() {
	if !l.Data.SplitByFile() {
		return
	}
	first := l.Data.Sources()[0]
	settled := []string{"split.column", "split.test_folds"}
	if first.Test != "" || l.Split.Test != 0 {
		settled = append(settled, "split.test")
	} else if !l.Has("split.test") && !l.brokenWithin["data"] {
		l.fail("data.validation", "there is a validation file and no test file: "+
			"name one, or add split: {test: 0} to go without test figures")
	}
	if first.Validation != "" && !l.Split.CrossValidates() {
		settled = append(settled, "split.train", "split.validation", "split.repeats")
	}
	for _, key := range settled {
		if l.Has(key) {
			l.fail(key, "the files already say which rows are in which split: remove %s", key)
		}
	}
}
