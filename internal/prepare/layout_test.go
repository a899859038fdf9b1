package prepare

import (
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/plan"
)

func TestAKeyThatNoFileWouldHeedIsRefused(t *testing.T) {
	for _, c := range []struct{ data, want string }{
		{"path: t.jsonl, footer: 1", "data.footer is for delimited text and workbooks, and t.jsonl is neither"},
		{"path: t.parquet, subheader: 1", "data.subheader is for"},
		{"path: t.dat, format: arff, rename: {1: id}", "data.rename is for"},
		{"files: [a.jsonl.gz, b.arrow], footer: 1", "data.footer is for"},
		{"files: [a.csv, {path: b.arrow, footer: 1}]", "data.files[1].footer is for"},
		{"path: t.csv, id: id, labels: {path: l.jsonl, footer: 2}", "data.labels.footer is for"},
		{"path: t.jsonl, footer: 0", ""},
		{"path: t.dat, footer: 1", ""},
		{"path: t.xlsx, subheader: 1", ""},
		{"files: [a.arrow, b.csv], footer: 1", ""},
		{"train: a.parquet, test: b.csv, footer: 1", ""},
	} {
		p, err := plan.Parse("p.yaml", []byte("data: {label: y, "+c.data+"}"))
		if err != nil {
			t.Fatal(err)
		}
		r := newReport(p)
		checkLayoutKeys(p, r)
		if r.failed() != (c.want != "") || r.failed() && !strings.Contains(r.err().Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.data, r.err(), c.want)
		}
	}
}

func TestAJobChecksItsLayoutKeys(t *testing.T) {
	p, err := plan.Parse("p.yaml", []byte("data: {path: t.jsonl, label: y, footer: 1}"))
	if err != nil {
		t.Fatal(err)
	}
	if got := refusal(t, p); !strings.Contains(got, "is for delimited text and workbooks") {
		t.Errorf("got %q", got)
	}
}
