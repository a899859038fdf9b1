package features

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/features/family"
	"github.com/tandem-fs/tandem/internal/text/wordnet"
	"github.com/tandem-fs/tandem/plan"
)

// Digests identify the contents of the files that an entry's families read. One that is not used is empty.
type Digests struct {
	WordNet      string `json:"wordnet,omitempty"`
	Collocations string `json:"collocations,omitempty"`
	Concepts     string `json:"concepts,omitempty"`
}

func (e *extractor) digests(f plan.Feature) (d Digests, err error) {
	net, err := e.wordNet(f)
	if err != nil {
		return d, err
	}
	if net != nil {
		d.WordNet = net.Digest
	}
	d.Collocations, err = digestFile(f.Collocations)
	if err != nil {
		return d, err
	}
	d.Concepts, err = digestFile(f.Concepts)
	return d, err
}

func digestFile(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%w: check the path", err)
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// wordNet returns nil if an entry has no use for it, or names none and the machine has none.
func (e *extractor) wordNet(f plan.Feature) (*wordnet.Net, error) {
	if f.Prose() == "" || f.Language == "ja" || !wants(f, "wordnet") && !wants(f, "graph") {
		return nil, nil
	}
	if net, loaded := e.nets[f.WordNet]; loaded || e.replaying && f.WordNet == "" {
		return net, nil
	}
	net, err := wordnet.Load(cmp.Or(f.WordNet, wordnet.DebianDir))
	if err != nil && (f.WordNet != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	e.nets[f.WordNet] = net
	return net, nil
}

func buildWordNet(_ context.Context, in input) (family.Family, error) {
	return family.WordNet(in.net), nil
}

func buildCollocations(ctx context.Context, in input) (family.Family, error) {
	var list []family.Collocation
	err := readList(ctx, in.Collocations, []string{"kind", "first", "second"}, func(cells []string) {
		list = append(list, family.Collocation{Kind: cells[0], First: cells[1], Second: cells[2]})
	})
	return family.Collocations(list), err
}

func buildConcepts(ctx context.Context, in input) (family.Family, error) {
	var corpus []family.Concept
	err := readList(ctx, in.Concepts, []string{"title", "text"}, func(cells []string) {
		corpus = append(corpus, family.Concept{Title: cells[0], Text: cells[1]})
	})
	return family.Concepts(corpus), err
}

// readList hands over some columns of each row of a table, none of which may be empty.
func readList(ctx context.Context, path string, names []string, add func(cells []string)) error {
	t, err := source.One(path, table.Settings{}).Read(ctx, nil, "", source.Texts(names...), 0)
	if err != nil {
		return err
	}
	columns := t.ByName()
	cells := make([]string, len(names))
	for row := range t.Rows {
		for i, name := range names {
			column := columns[name]
			if column == nil {
				return fmt.Errorf("%s has no column %q: give it the columns %s", path, name, strings.Join(names, ", "))
			}
			cells[i], _ = column.Text(row)
			if cells[i] == "" {
				return fmt.Errorf("%s: the %s is empty: fill it in, or remove the row", t.Place(row), name)
			}
		}
		add(cells)
	}
	return nil
}
