package job

import "regexp"

// A job's id becomes part of its keys in the store.
var validID = regexp.MustCompile(`^[a-z0-9-]{1,64}$`)

// ValidID reports whether a cluster's job can have this id.
func ValidID(id string) bool { return validID.MatchString(id) }
