package eval

import (
	"context"
	"fmt"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// A candidateBlock is the candidates of one side of a cell, ready to vote.
type candidateBlock struct {
	voters []vote.Voter
	// panel is there on the second side, if pairs are screened.
	panel *vote.Panel
}

// A blockKey names a place in the cache. Each step of a search fills the same places anew.
type blockKey struct {
	search string
	side   int
	from   int
}

// A voterCache keeps one side's candidate blocks for all the cells and tasks that pair them.
type voterCache struct {
	source  *candidateSource[float32]
	memory  *cache.Cache
	search  string
	version string
}

func newVoterCache(f *fit.Fitter, t task.Task, side int) voterCache {
	ask := t.Ask
	standIn := ask.Sides[side].StandIn
	return voterCache{
		source: margins.source(f, t, side), memory: f.Memory, version: string(ask.SideID(side)),
		search: fmt.Sprint(f.SpecKey(), ask.Split, ask.Sides[0].Learner, ask.Sides[1].Learner, ask.Remove, standIn),
	}
}

func (c voterCache) key(span task.Range) blockKey {
	return blockKey{c.search, c.source.side, span.From}
}

// busy reports whether another thread is making a block.
func (c voterCache) busy(span task.Range) bool { return c.memory.Loading(c.key(span)) }

func (c voterCache) block(ctx context.Context, span task.Range) (*candidateBlock, error) {
	return cache.GetVersion(c.memory, c.key(span), c.version, func() (*candidateBlock, int64, error) {
		candidates, err := c.source.load(ctx, span)
		if err != nil {
			return nil, 0, err
		}
		block := new(candidateBlock)
		var size int64
		for _, margins := range candidates {
			block.voters = append(block.voters, vote.NewVoter(margins))
			size += int64(4*len(margins) + len(margins)/8)
		}
		if c.source.side == 1 && numeric.AVX2 {
			block.panel = vote.NewPanel(block.voters)
			size += block.panel.Bytes()
		}
		return block, size, nil
	})
}
