resources: [../../../kubernetes/cluster]
components: [../fit]
