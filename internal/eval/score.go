package eval

import (
	"context"
	"math"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A scoreFunc writes a selection's points on each part of the validation rows.
// It is all that an ask of one side needs to know of learner and metric.
type scoreFunc func(ctx context.Context, scores []int64, groups []int) error

// scoreCandidates returns the best moves among some candidates of an ask of one side.
func scoreCandidates(ctx context.Context, f *fit.Fitter, ask search.Ask, span task.Range) ([]search.Move, error) {
	predictor, err := f.Side(ctx, ask, 0)
	if err != nil {
		return nil, err
	}
	parts := partition(f.Data, predictor.Scored, ask.ByCategory)
	var score scoreFunc
	if m := f.Spec.MetricNamed(ask.Metric); m.SumsRanks() {
		score = scoreByMargins(predictor, m, f.Classes(), parts)
	} else {
		score = scoreByProbabilities(predictor, m, f.Classes(), parts)
	}

	side := ask.Sides[0]
	scores := make([]int64, len(parts))
	var moves []search.Move
	for candidate := span.From; candidate < span.To; candidate++ {
		if err := score(ctx, scores, side.Groups(candidate)); err != nil {
			return nil, err
		}
		groups := [2]int{side.Moved(candidate), search.Nothing}
		for category, rows := range parts {
			if len(rows) > 0 {
				moves = append(moves, search.Move{Groups: groups, Score: scores[category], Category: category})
			}
		}
	}
	return ask.Merge(moves), nil
}

// partition returns the positions of each category's rows among some, or of all as one part.
func partition(data *fit.Data, rows []int32, byCategory bool) [][]int32 {
	if !byCategory {
		return [][]int32{numeric.Sequence(nil, len(rows))}
	}
	parts := make([][]int32, len(data.Manifest.Header.Categories))
	for i, row := range rows {
		if category := data.CategoryOf(row); category >= 0 {
			parts[category] = append(parts[category], int32(i))
		}
	}
	return parts
}

// scoreByMargins serves a metric that sums ranks.
func scoreByMargins(p *fit.Predictor, m metric.Metric, classes int, parts [][]int32) scoreFunc {
	points := m.RankPoints(classes)
	voter := vote.NewVoter(make([]float32, p.MarginCount()))
	return func(ctx context.Context, scores []int64, groups []int) error {
		if err := p.Margins(ctx, voter.Margins, groups); err != nil {
			return err
		}
		for i, rows := range parts {
			if len(rows) == len(p.Scored) {
				voter.Reindex()
				scores[i] = points.Score(voter)
			} else {
				scores[i] = pointsOfRows(points, voter.Margins, classes-1, rows)
			}
		}
		return nil
	}
}

func pointsOfRows(points vote.Points, margins []float32, rivals int, rows []int32) (sum int64) {
	for _, row := range rows {
		// A rival is ahead unless its margin has the sign bit, since a margin is never −0.
		ahead := uint32(0)
		for _, margin := range margins[int(row)*rivals:][:rivals] {
			ahead += ^math.Float32bits(margin) >> 31
		}
		sum += points[ahead]
	}
	return sum
}

// scoreByProbabilities serves any metric.
func scoreByProbabilities(p *fit.Predictor, m metric.Metric, classes int, parts [][]int32) scoreFunc {
	values := make([]float64, p.ProbabilityCount())
	whole, part := &metric.Predictions{Classes: classes}, &metric.Predictions{Classes: classes}
	return func(ctx context.Context, scores []int64, groups []int) error {
		if err := p.Probabilities(ctx, values, groups); err != nil {
			return err
		}
		whole.Reset()
		whole.Add(p.Truth, []metric.Posterior{metric.NewPosterior(values, p.Labels, classes)}, 0)
		for i, rows := range parts {
			part.Reset()
			part.AddFrom(whole, rows)
			scores[i] = m.Points(part)
		}
		return nil
	}
}
