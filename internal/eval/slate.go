package eval

import (
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// A slate is the candidates of one side of a cell, ready to vote.
type slate struct {
	voters []vote.Voter
	// panel is there on the second side, if pairs are screened.
	panel *vote.Panel
}

// A slateKey names a place in the cache. Each step of a search fills the same places anew.
type slateKey struct {
	search string
	side   int
	from   int
}

// A supplier provides one side's slates, from the cache or else by refitting or fetching them.
type supplier struct {
	*session
	ask     search.Ask
	side    int
	search  string
	version string

	blocks    []task.Block
	fetched   task.Block
	margins   [][]float32 // of the fetched block, which often spans several slates
	validator *validator
}

func (s *session) newSupplier(t task.Task, side int) *supplier {
	ask := *t.Ask
	return &supplier{
		session: s, ask: ask, side: side, blocks: t.Blocks[side], version: string(ask.SideID(side)),
		// Group and learner numbers mean something within one spec only.
		search: fmt.Sprint(s.specKey(), ask.Split, ask.Sides[0].Learner, ask.Sides[1].Learner, ask.Remove),
	}
}

func (p *supplier) key(span task.Range) slateKey { return slateKey{p.search, p.side, span.From} }

// busy reports whether another thread is making the slate.
func (p *supplier) busy(span task.Range) bool { return p.memory.Loading(p.key(span)) }

func (p *supplier) slate(span task.Range) (*slate, error) {
	return cache.GetVersion(p.memory, p.key(span), p.version, func() (*slate, int64, error) {
		margins, err := p.load(span)
		if err != nil {
			return nil, 0, err
		}
		s, size := new(slate), int64(0)
		for _, candidate := range margins {
			s.voters = append(s.voters, vote.NewVoter(candidate))
			size += int64(4*len(candidate) + len(candidate)/8)
		}
		if p.side == 1 && numeric.AVX2 {
			s.panel = vote.NewPanel(s.voters)
			size += s.panel.Bytes()
		}
		return s, size, nil
	})
}

func (p *supplier) load(span task.Range) (margins [][]float32, err error) {
	side := p.ask.Sides[p.side]
	if !p.spec.Learners[side.Learner].Refits {
		return p.fetch(span)
	}
	if p.validator == nil {
		if p.validator, err = p.sideValidator(p.ask, p.side); err != nil {
			return nil, err
		}
	}
	return p.validator.candidates(side, span)
}

func (p *supplier) fetch(span task.Range) ([][]float32, error) {
	var margins [][]float32
	for candidate := span.From; candidate < span.To; candidate++ {
		if !p.fetched.Contains(candidate) {
			if err := p.fetchBlockOf(candidate); err != nil {
				return nil, err
			}
		}
		margins = append(margins, slices.Clone(p.margins[candidate-p.fetched.From]))
	}
	return margins, nil
}

func (p *supplier) fetchBlockOf(candidate int) error {
	i := slices.IndexFunc(p.blocks, func(b task.Block) bool { return b.Contains(candidate) })
	if i < 0 {
		return fmt.Errorf("the task names no margins for candidate %d", candidate)
	}
	data, err := p.blobs.Get(p.ctx, p.blocks[i].Ref)
	if err != nil {
		return err
	}
	if _, p.margins, err = dataset.DecodeMargins(data); err != nil {
		return err
	}
	if p.fetched = p.blocks[i]; len(p.margins) != p.fetched.Len() {
		return fmt.Errorf("block %s holds %d candidates, not %d", p.fetched.Ref.Key, len(p.margins), p.fetched.Len())
	}
	return nil
}

// specKey returns the spec's digest, which is too slow to work out for every task.
func (s *session) specKey() string {
	digest, _ := cache.Get(s.memory, s.spec, func() (string, int64, error) {
		return s.spec.Digest(), int64(100 * len(s.spec.Groups)), nil // the key keeps the spec alive
	})
	return digest
}
