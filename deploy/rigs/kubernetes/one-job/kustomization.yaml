resources: [../../../kubernetes/one-job]
components: [../fit]
