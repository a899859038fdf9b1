package surround

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/plan"
)

// linkStart matches a link as far as the end of its host.
var linkStart = regexp.MustCompile(`(?i)(\bhttps?://([^\s/@]+@)?|\bwww\.)[\pL\pN-]+(\.[\pL\pN-]+)*`)

func askerColumns(name string, a plan.Asker, t *table.Table, parser dateParser) ([]*table.Column, error) {
	lower := func(cell string) (string, error) { return strings.ToLower(cell), nil }
	year := func(cell string) (string, error) {
		year, err := parser.readYear(cell)
		return strconv.Itoa(year), err
	}
	text := func(parse func(string) (string, error)) func(string, string) (*table.Column, error) {
		return func(name, source string) (*table.Column, error) {
			cells, err := readCells(t, source, parse)
			return texts(name, cells, func(cell *string) string { return *cell }), err
		}
	}
	log := func(name, source string) (*table.Column, error) { return logColumn(name, t, source) }
	share := func(name, source string) (*table.Column, error) { return shareColumn(name, t, source, a.Answers) }
	links := func(name, source string) (*table.Column, error) {
		cells, err := readCells(t, source, lower)
		return bags(name, cells, func(cell *string) []string { return hosts(linkStart.FindAllString(*cell, -1)...) }), err
	}

	var columns []*table.Column
	for _, part := range []struct {
		name, source string
		make         func(name, source string) (*table.Column, error)
	}{
		{"gender", a.Gender, text(lower)},
		{"level", a.Level, text(lower)},
		{"joined", a.Joined, text(year)},
		{"log_points", a.Points, log},
		{"log_answers", a.Answers, log},
		{"log_questions", a.Questions, log},
		{"best_share", a.BestAnswers, share},
		{"hosts", a.Links, links},
	} {
		if part.source == "" {
			continue
		}
		column, err := part.make(name+"."+part.name, part.source)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// logColumn holds ln(1 + count).
func logColumn(name string, t *table.Table, source string) (*table.Column, error) {
	logs := make([]float64, t.Rows)
	for row, count := range t.Column(source).Numbers {
		switch {
		case count < 0:
			err := fmt.Errorf("%v is negative; write a count, or leave the cell empty", count)
			return nil, cellError(t, row, source, err)
		case math.IsNaN(count):
			logs[row] = count
		default:
			logs[row] = numeric.Log(1 + count)
		}
	}
	return table.NewNumbers(name, logs), nil
}

// shareColumn is missing for those who have given no answer.
func shareColumn(name string, t *table.Table, best, answers string) (*table.Column, error) {
	if answers == "" {
		return nil, errors.New("features: an asker's best_answers needs answers beside it; name both columns")
	}
	shares := make([]float64, t.Rows)
	totals := t.Column(answers).Numbers
	for row, count := range t.Column(best).Numbers {
		switch total := totals[row]; {
		case count < 0 || count > total:
			err := fmt.Errorf("%v of %v answers cannot be the best; write a count", count, total)
			return nil, cellError(t, row, best, err)
		case total > 0 && count >= 0:
			shares[row] = count / total
		default:
			shares[row] = math.NaN()
		}
	}
	return table.NewNumbers(name, shares), nil
}
