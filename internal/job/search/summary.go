package search

// A Summary stands in for a search where only its outcome is wanted. It asks nothing.
type Summary Outcome

func (Summary) kind() string { return "summary" }

// Asks implements Search.
func (Summary) Asks() []Ask { return nil }

// Finished implements Search.
func (Summary) Finished() bool { return true }

// Tell implements Search.
func (s Summary) Tell(ID, Answer) Search { return s }

// Outcome implements Search.
func (s Summary) Outcome() Outcome { return Outcome(s) }
