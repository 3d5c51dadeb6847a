apiVersion: v1
kind: Namespace
metadata:
  name: member
  labels:
    example.com/centre: ${params.centre}
    example.com/team: ${member}
    example.com/optional: ${params.note}
  annotations:
    example.com/home: ${namespace}.${params.dns.zone}
    example.com/literal: $${HOME}
