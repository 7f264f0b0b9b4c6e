package calibration

func distanceCases() []Case { return nil }
