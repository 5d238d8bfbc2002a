name: Order desk
model: gpt-1
instructions: You answer questions about a shop's orders. Always look the order up first.
description: Says where an order is and when it will arrive.
suggestions:
  - What is the status of order 1042?
tools:
  - type: http
    name: get_order
    description: Get the status of an order by its number.
    method: GET
    url: http://127.0.0.1:8081/orders/{number}
    parameters:
      type: object
      properties:
        number: {type: integer, description: The order number}
      required: [number]
