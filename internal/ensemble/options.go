package ensemble

import (
	"iter"
	"maps"
	"slices"
	"strconv"
)

// Option is one choice that a family's fit offers. Its flag, its help, its wire form and
// its place in a report's command all follow from this. Families that share one declare it once.
type Option struct {
	Name  string // in lower case, with hyphens
	Help  string // a word in backquotes names the value
	Count bool   // the value is a whole number, 1 or more
}

// BlockCount is the option of every family that infers blocks.
var BlockCount = Option{Name: "block-count", Help: "the number of blocks to infer (default chosen from the data)", Count: true}

// Options are the values of a fit's options. A zero value is the default.
type Options struct {
	BlockCount int    // 0 lets the data choose
	Infer      string // how blocks are found
	Deterrence string // how flows fade with distance
	Mass       string // the attribute with each node's mass
	Arrival    string // the attribute with the order in which nodes arrived
	Terms      string // an ERGM's statistics, as statnet spells them
	// Other has every option without a field, by name, such as "attachment".
	Other map[string]string
}

type textField struct {
	name  string
	value *string
}

func (o *Options) textFields() []textField {
	return []textField{{"infer", &o.Infer}, {"deterrence", &o.Deterrence}, {"mass", &o.Mass}, {"arrival", &o.Arrival}, {"terms", &o.Terms}}
}

// All yields the name and value of each option that is set, in a fixed order.
func (o Options) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		more := o.BlockCount == 0 || yield(BlockCount.Name, strconv.Itoa(o.BlockCount))
		for _, field := range o.textFields() {
			more = more && (*field.value == "" || yield(field.name, *field.value))
		}
		for _, name := range slices.Sorted(maps.Keys(o.Other)) {
			more = more && (o.Other[name] == "" || yield(name, o.Other[name]))
		}
	}
}

// With returns a copy in which the named option has the value.
func (o Options) With(name, value string) Options {
	if count, err := strconv.Atoi(value); name == BlockCount.Name && err == nil {
		o.BlockCount = count
		return o
	}
	for _, field := range o.textFields() {
		if field.name == name {
			*field.value = value
			return o
		}
	}
	other := make(map[string]string)
	maps.Copy(other, o.Other)
	other[name], o.Other = value, other
	return o
}

// For returns the options that the family takes, and names the others that are set.
func (o Options) For(f Family) (taken Options, unheeded []string) {
	for name, value := range o.All() {
		if f.Takes(name) {
			taken = taken.With(name, value)
		} else {
			unheeded = append(unheeded, name)
		}
	}
	return taken, unheeded
}

// Takes reports whether the family has the named option.
func (f Family) Takes(name string) bool {
	return slices.ContainsFunc(f.Options, func(o Option) bool { return o.Name == name })
}
