package estimate

// WholeOf is not cut off, so its budget may be 0.
var WholeOf = Job.whole
