package fit

import (
	"context"
	"fmt"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A Predictor predicts all of a split's scored rows by a selection, frame after frame.
// It is quickest for selections close to its base.
type Predictor struct {
	// Scored lists the rows of all frames, and Truth their classes.
	Scored []int32
	metric.Truth

	fitter  *Fitter
	learner int
	base    []int // columns
	folds   []fold
	// wide is the matrix of a wide request.
	wide features
}

// A fold is one frame, and the way to its predictions.
type fold struct {
	*Frame
	method
}

// A method predicts one frame's scored rows. All methods give the same bits, stand-ins aside.
type method interface {
	// predict returns probabilities that are good until the next call.
	predict(ctx context.Context, s selection) (predictions, error)
}

// A selection is some columns, and how they differ from the base's. Every list is in table order.
type selection struct{ columns, added, removed []int }

// predictions are probabilities that lie row after row or, if they are planes, class after class.
// Each method keeps the order that it computes in, since margins are made from either at no extra cost.
type predictions struct {
	values []float64
	planes bool
}

// A request says what a Predictor is wanted for.
type request struct {
	split   search.Split
	learner int
	standIn bool
	base    []int // groups
	// role tells apart the bases that are in use at one time. Each replaces the last of its role in the cache.
	role string
	// wide says that the selections may have more terms than the cache holds.
	wide bool
}

// Side returns the predictor of the candidates on one side of an ask.
func (f *Fitter) Side(ctx context.Context, ask search.Ask, side int) (*Predictor, error) {
	if voters := ask.Sides[side].Blend; voters != nil {
		return f.blendPredictor(ctx, ask.Split, voters)
	}
	return f.newPredictor(ctx, request{
		split: ask.Split, learner: ask.Sides[side].Learner, standIn: ask.Sides[side].StandIn, base: ask.Sides[side].Base,
		role: fmt.Sprint(side, len(ask.Sides), ask.Remove, ask.ByCategory, ask.Slot),
	})
}

func (f *Fitter) newPredictor(ctx context.Context, r request) (*Predictor, error) {
	build := f.build
	if r.standIn {
		build = f.buildStandIn
	}
	l, err := build(r.learner)
	if err != nil {
		return nil, err
	}
	p := &Predictor{fitter: f, learner: r.learner, base: f.ColumnsOf(r.base)}
	for _, of := range r.split.Frames() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		frame := f.Frame(of, l.Learner)
		m, err := p.newMethod(ctx, l, r, of, frame)
		if err != nil {
			return nil, err
		}
		p.folds = append(p.folds, fold{frame, m})
		p.Scored = append(p.Scored, frame.Scored...)
		p.AddFold(frame.Labels, f.targetsOf(frame.Scored), foldNumber(of))
	}
	return p, nil
}

func (p *Predictor) newMethod(
	ctx context.Context, l jobLearner, r request, of search.Frame, frame *Frame,
) (method, error) {
	if frame.LeaveOneOut && len(frame.trainRows) < len(frame.Scored) {
		allFrame, leftOutFrame := frame.twoFrames()
		all, err := p.newMethod(ctx, l, r, of, allFrame)
		if err != nil || len(frame.trainRows) == 0 {
			return all, err
		}
		leftOut, err := p.newMethod(ctx, l, r, of, leftOutFrame)
		return &partlyLeftOut{frame: frame, all: all, leftOut: leftOut}, err
	}
	own, isFast := l.asFast()
	_, additive := own.(fast.Additive)
	// A learner's terms would all be held at once, unless they add up.
	if isFast && len(frame.trainRows) > 0 && (additive || !r.wide) {
		return newFastMethod(ctx, newTermSource(p.fitter.Data, frame, l, own), r, p.base)
	}
	t := p.fitter.newTrainer(l, of, frame, p.base)
	if r.wide {
		t.matrix = wideJoiner{p.fitter.Data, frame, &p.wide}
	}
	return t, nil
}

// MarginCount returns the number of values that Margins writes.
func (p *Predictor) MarginCount() int { return len(p.Scored) * (p.fitter.Classes() - 1) }

// Margins writes a selection's margins, as package vote defines them.
func (p *Predictor) Margins(ctx context.Context, dst []float32, groups []int) error {
	classes := p.fitter.Classes()
	return p.eachFold(ctx, groups, func(labels []int32, got predictions) {
		size := len(labels) * (classes - 1)
		if got.planes {
			vote.FromPlanes(dst[:size], got.values, labels, classes)
		} else {
			vote.FromRows(dst[:size], got.values, labels, classes)
		}
		dst = dst[size:]
	})
}

// ProbabilityCount returns the number of values that Probabilities writes.
func (p *Predictor) ProbabilityCount() int { return len(p.Scored) * p.fitter.Classes() }

// Probabilities writes a selection's probabilities, row after row.
func (p *Predictor) Probabilities(ctx context.Context, dst []float64, groups []int) error {
	classes := p.fitter.Classes()
	return p.eachFold(ctx, groups, func(labels []int32, got predictions) {
		got.copyTo(dst, classes)
		dst = dst[len(labels)*classes:]
	})
}

// copyTo writes the values row after row.
func (p predictions) copyTo(dst []float64, classes int) {
	if !p.planes || classes == 1 {
		copy(dst, p.values)
		return
	}
	rows := len(p.values) / classes
	for class := range classes {
		for row, value := range p.values[class*rows:][:rows] {
			dst[row*classes+class] = value
		}
	}
}

func (p *Predictor) eachFold(ctx context.Context, groups []int, use func(labels []int32, got predictions)) error {
	columns := p.fitter.ColumnsOf(groups)
	// Groups may share columns, so a move's columns are not simply those of its group.
	s := selection{columns: columns, added: difference(columns, p.base), removed: difference(p.base, columns)}
	ctx = p.fitter.watched(ctx, p.learner, groups)
	for _, fold := range p.folds {
		if err := ctx.Err(); err != nil {
			return err
		}
		got, err := fold.predict(ctx, s)
		if err != nil {
			return p.fitter.explain(err, p.learner, groups)
		}
		use(fold.Labels, got)
		p.fitter.Fits++
	}
	return nil
}

// difference returns the values of one ascending list that another lacks.
func difference(values, others []int) (left []int) {
	for _, value := range values {
		for len(others) > 0 && others[0] < value {
			others = others[1:]
		}
		if len(others) == 0 || others[0] != value {
			left = append(left, value)
		}
	}
	return left
}
