// Package jobdir opens the directories in which plan, test and a coordinator keep jobs.
package jobdir

import "github.com/graphspace/graphspace/internal/jobdir"

// Dir is a job on disk. Its Result method reads the outcome, and Prepare the test itself.
type Dir = jobdir.Dir

// Open reads the job in a directory.
func Open(path string) (*Dir, error) { return jobdir.Open(path) }
