name: Shop support
model: gpt-1
instructions: |
  You answer the customers of a kitchenware shop, briefly and in their language.
  Look up stock and prices in the stock table, and returns in the policy. Never answer these from memory.
  If you cannot look up an order, say so and ask the customer to write from the address that they ordered with.
guide: |
  Point get_order at your own shop, then: toolroll secrets set shop-token --host shop.example.com
  It binds only in an armed auto-reply to a proven sender, so `toolroll chat` shows it as withheld.
description: Answers customers about stock, prices, returns and their own orders.
suggestions:
  - Is the cast-iron pan in stock?
  - How long do I have to return something?
tools:
  - type: table
    name: stock
    file: stock.csv
  - type: file_search
    files: [returns.md]
  - type: http
    name: get_order
    description: Get the status of one of this customer's orders by its number.
    method: GET
    url: https://shop.example.com/orders/{number}
    parameters:
      type: object
      properties:
        number: {type: integer, description: The order number}
        email: {type: string}
    # The server fills this in, so that no message can talk the model into reading someone else's order.
    bind: {email: contact.email}
    secret: shop-token
