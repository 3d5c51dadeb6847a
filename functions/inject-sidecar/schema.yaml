description: Adds a container to each pod template that the target selects.
type: object
additionalProperties: false
required: [container]
properties:
  container:
    description: The container, as in a pod. One of the same name is replaced.
    type: object
    required: [name, image]
    properties:
      name: {type: string, minLength: 1, description: The container's name.}
      image: {type: string, minLength: 1, description: The container's image.}
  volumes:
    description: Volumes that it needs, as in a pod. One of the same name is replaced.
    type: array
    items: {type: object, required: [name]}
  native:
    description: >-
      Adds it to `initContainers` with `restartPolicy: Always`, so that it starts first and does
      not keep a Job from completing.
    type: boolean
  target:
    description: The workloads to change. The default is all.
    $ref: "#/$defs/target"
