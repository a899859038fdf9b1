package features

import (
	"context"
	"fmt"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/internal/text/features/family"
	"github.com/tandem-fs/tandem/plan"
)

// runFamilies runs an entry's text families.
func (e *extractor) runFamilies(ctx context.Context, f plan.Feature) (out output, err error) {
	docs, err := e.documents(ctx, f)
	if err != nil {
		return out, err
	}
	in := input{Feature: f, layers: layersOf(docs)}
	in.net, err = e.wordNet(f)
	if err != nil {
		return out, err
	}
	var families []family.Named
	for _, k := range catalogue {
		switch {
		case !wants(f, k.name) || k.build == nil:
		case k.ready != nil && !k.ready(in) && !e.replaying:
			if f.Families != nil {
				return out, fmt.Errorf("features: %s: the family %s needs %s: provide that, or take it out of families",
					f.Name, k.name, k.needs)
			}
			out.LeftOut = append(out.LeftOut, k.name)
		default:
			built, err := k.build(ctx, in)
			if err != nil {
				return out, err
			}
			families = append(families, family.Named{Prefix: prefix(f, k.name), Family: built})
		}
	}
	text := family.Documents(docs)
	if docs == nil {
		text.Rows = e.table.Rows
		column := e.table.Column(f.Prose())
		text.Reader = func() func(int) annotation.Document {
			var z annotation.Tokenizer
			return func(row int) annotation.Document { return z.Plain(visibleText(column, row, f.HTML)) }
		}
	}
	text.Done = e.rowProgress(f.Name)
	out.Step.Layers = in.layers
	out.Columns, err = family.Columns(ctx, text, families, e.Threads)
	if err != nil || !wants(f, "graph") {
		return out, err
	}
	out.Columns = append(out.Columns, graphColumns(prefix(f, "graph"), f.Graph, docs, in.net)...)
	return out, nil
}

// visibleText returns a row's text without any markup.
func visibleText(column *table.Column, row int, isHTML bool) string {
	text, _ := column.Text(row)
	if isHTML {
		return annotation.FromHTML(text)
	}
	return text
}

// documents returns each row's document. For plain text it returns nil, unless the graph needs them
// all at once: tokenising row by row takes far less memory.
func (e *extractor) documents(ctx context.Context, f plan.Feature) ([]annotation.Document, error) {
	if isPlain(f) && !wants(f, "graph") {
		return nil, nil
	}
	column := e.table.Column(f.Prose())
	texts := make([]string, e.table.Rows)
	for row := range texts {
		texts[row] = visibleText(column, row, f.HTML)
	}
	if f.Annotations != "" {
		return e.matchFile(f, texts)
	}
	return e.annotate(ctx, f, texts)
}
