package prepare

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/text/features"
)

func TestPlansAreHeldAgainstTheirTable(t *testing.T) {
	dir := t.TempDir()
	rows := "y,title,signed,title.sentences.count\n" + strings.Repeat("a,one,-1,1\nb,two,2,1\n", 20)
	if err := os.WriteFile(filepath.Join(dir, "t.csv"), []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	const words = "}\nfeatures: [{text: title, families: words}]\n"
	const bayes = "learners: [multinomial-nb]\nviews: [{name: a, groups: signed, learner: pa1}, {name: b, groups: title.words.all}]\n"
	for rest, want := range map[string]string{
		"}\nfeatures: [{text: y}]":                          `line 2: "y" is the label`,
		"}\nfeatures: [{text: title, families: sentences}]": `makes a column "title.sentences.count", and there is one already`,
		"}\nfeatures: [{text: title, annotations: absent}]": "line 2: there is no ",
		", category: title.words.count" + words:             `has no column "title.words.count" for data.category`,
		words + "views: [{name: v, groups: title}]":         "is a source of features[0]",
		`, taxonomy: {separator: "/"}}`:                     `no label holds the separator "/"`,
		words + bayes + "strategies: [sffs, dual-sffs]":     "negative",
		words + bayes + "strategies: [dual-sffs]":           "",
	} {
		_, _, err := Job(t.Context(), loadPlan(t, dir, "data: {path: t.csv, label: y"+rest), new(blob.Memory), features.Options{Threads: 1})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %q", rest, err, want)
		}
	}
}
