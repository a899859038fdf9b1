package schedule

import (
	"cmp"
	"container/heap"
)

// A share is what a job or a run holds of the workers.
type share struct {
	leases int
	// served is the number of its latest lease.
	served uint64
	// place is its index in a fairQueue plus one, or 0 outside.
	place int
}

func (s *share) held() *share { return s }

type shareholder interface{ held() *share }

// A fairQueue puts first whoever holds the fewest leases, then whoever has waited longest.
type fairQueue[T shareholder] []T

func (q *fairQueue[T]) add(member T) {
	if member.held().place == 0 {
		heap.Push(q, member)
	}
}

func (q *fairQueue[T]) remove(member T) {
	if place := member.held().place; place > 0 {
		heap.Remove(q, place-1)
	}
}

// charge changes the number of leases that a member holds, in the queue or out of it.
func (q *fairQueue[T]) charge(member T, leases int) {
	s := member.held()
	s.leases += leases
	if s.place > 0 {
		heap.Fix(q, s.place-1)
	}
}

func (q *fairQueue[T]) Len() int { return len(*q) }

func (q *fairQueue[T]) Less(i, j int) bool {
	a, b := (*q)[i].held(), (*q)[j].held()
	return cmp.Or(cmp.Compare(a.leases, b.leases), cmp.Compare(a.served, b.served)) < 0
}

func (q *fairQueue[T]) Swap(i, j int) {
	members := *q
	members[i], members[j] = members[j], members[i]
	members[i].held().place = i + 1
	members[j].held().place = j + 1
}

func (q *fairQueue[T]) Push(member any) {
	*q = append(*q, member.(T))
	member.(T).held().place = len(*q)
}

func (q *fairQueue[T]) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	last.held().place = 0
	return last
}
