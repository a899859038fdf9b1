package task_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

func TestAFitTaskCarriesOnlyItsOwnMoves(t *testing.T) {
	ask := search.Ask{Sides: []search.Side{{Base: []int{1}, Moves: []int{0, 2, 3, 5, 8}}}}
	board := task.NewBoard(ask, [2]*task.Margins{}, task.Checkpoint{})
	for _, want := range [][]int{{0, 2}, {3, 5}, {8}} {
		got := board.Task(board.Take(task.Stage{Kind: task.Fit}, 2, 0))
		if !slices.Equal(got.Ask.Sides[0].Moves, want) || got.Range != (task.Range{From: 1, To: 1 + len(want)}) {
			t.Errorf("got the range %v of %+v, want the moves %v", got.Range, got.Ask, want)
		}
	}
}

func TestOnlyTheLastTaskCountsAsFinishing(t *testing.T) {
	ask := search.Ask{Sides: []search.Side{{Moves: []int{0}}}}
	for kind, board := range map[task.Kind]*task.Board{
		task.Fit:    task.NewBoard(ask, [2]*task.Margins{}, task.Checkpoint{}),
		task.Finish: task.NewFinishBoard(0, search.Outcome{}),
	} {
		result := task.Result{Output: new(job.Output)}
		if err := board.Record(board.Take(task.Stage{Kind: kind}, 1, 0), result, time.Second); err != nil {
			t.Fatal(err)
		}
		if got := board.Effort(); got.Busy != time.Second || (got.Finishing == got.Busy) != (kind == task.Finish) {
			t.Errorf("%s: got %+v", kind, got)
		}
	}
}

func TestABoardTakesOnlyTheMovesOfItsAsk(t *testing.T) {
	const none = search.Nothing
	ask := search.Ask{Sides: []search.Side{{Moves: []int{0, 2}}}}
	for groups, want := range map[[2]int]bool{{2, none}: true, {1, none}: false, {none, none}: false, {2, 0}: false} {
		board := task.NewBoard(ask, [2]*task.Margins{}, task.Checkpoint{})
		result := task.Result{Best: []search.Move{{Groups: groups}}}
		err := board.Record(board.Take(task.Stage{Kind: task.Fit}, 2, 0), result, time.Second)
		if (err == nil) != want || board.Complete() != want {
			t.Errorf("the move %v: got %v", groups, err)
		}
	}
}

func TestSetAgreesWithAListOfFlags(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var set task.Set
	var flags [40]bool
	for range 2000 {
		from := random.IntN(len(flags))
		r, add := task.Range{From: from, To: min(from+1+random.IntN(6), len(flags))}, random.IntN(2) == 0
		if want := !slices.Contains(flags[r.From:r.To], false); set.Covers(r) != want {
			t.Fatalf("%v covers %v: want %v", set, r, want)
		}
		if add {
			set = set.With(r)
		} else {
			set = set.Without(r)
		}
		units := 0
		for i := range flags {
			if r.From <= i && i < r.To {
				flags[i] = add
			}
			if flags[i] {
				units++
			}
		}
		if set.Len() != units {
			t.Fatalf("%v has %d units, want %d", set, set.Len(), units)
		}
	}
}

func newBoard(ask search.Ask, from task.Checkpoint) *task.Board {
	var margins [2]*task.Margins
	if len(ask.Sides) == 2 {
		for i, side := range ask.Sides {
			margins[i] = task.NewMargins(side, from.Margins[i])
		}
	}
	return task.NewBoard(ask, margins, from)
}

func checkBlocks(t *testing.T, pair task.Task) {
	t.Helper()
	for side, blocks := range pair.Blocks {
		var held task.Set
		units := 0
		for _, block := range blocks {
			held = held.With(block.Range)
			units += block.Len()
		}
		for cell := pair.Range.From; cell < pair.Range.To; cell++ {
			if need := task.NewGrid(*pair.Ask).Cell(cell)[side]; !held.Covers(need) || held.Len() != units {
				t.Fatalf("blocks %v do not hold %v exactly once", blocks, need)
			}
		}
	}
}

func TestAnswerSurvivesLateRepeatedAndLostTasks(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		ask := jobtest.Spec(70, search.SFFS, search.DualSFFS).Start()[seed%2].Asks()[0]
		board := newBoard(ask, task.Checkpoint{})
		var out []task.Piece
		for !board.Complete() {
			for _, backlog := range board.Backlogs() {
				if backlog.Open > 0 {
					out = append(out, board.Take(backlog.Stage, 1+random.IntN(9), random.Float64()))
				}
			}
			switch piece := out[random.IntN(len(out))]; {
			case !board.Wants(piece):
			case random.IntN(30) == 0:
				board = newBoard(ask, board.Checkpoint())
			case random.IntN(4) == 0:
				board.Reopen(piece)
			default:
				if piece.Kind == task.Pair {
					checkBlocks(t, board.Task(piece))
				}
				if err := board.Record(piece, jobtest.Evaluate(board.Task(piece)), 1); err != nil {
					t.Fatal(err)
				}
			}
		}
		if want := jobtest.Answer(ask).Best; !reflect.DeepEqual(board.Best(), want) {
			t.Errorf("seed %d: got %v, want %v", seed, board.Best(), want)
		}
	}
}

func TestBoardWantsNoForeignPiece(t *testing.T) {
	board := newBoard(jobtest.Spec(3, search.DualSFFS).Start()[0].Asks()[0], task.Checkpoint{})
	fit, one := task.Stage{Kind: task.Fit}, task.Range{To: 1}
	for _, piece := range []task.Piece{
		{Stage: fit, Range: task.Range{To: 5}},
		{Stage: fit},
		{Stage: fit, Range: one, Folder: "another leader's"},
		{Stage: task.Stage{Kind: task.Fit, Side: 2}, Range: one},
		{Stage: task.Stage{Kind: task.Finish}, Range: one},
	} {
		if board.Wants(piece) {
			t.Errorf("the board wants %+v", piece)
		}
	}
}
