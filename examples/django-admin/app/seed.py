"""Fills a new database with a made-up tea shop. The data is the same each time."""

from datetime import UTC, datetime

from django.contrib.auth.models import Group, User
from shop.models import Customer, Line, Order, Product, Tag

TEAS = "Assam Ceylon Darjeeling Jasmine Mint Oolong Rooibos Sencha".split()

for name in ("admin", "editor"):
    User.objects.create_superuser(name, f"{name}@example.test", "throwaway-pw-1")
Group.objects.create(name="Support")

tags = [Tag.objects.create(name=name) for name in ("black", "green", "herbal", "gift")]
products = [
    Product.objects.create(name=f"{tea} {pack}", price=3 + i + j / 4, in_stock=(i + j) % 4 > 0)
    for i, tea in enumerate(TEAS)
    for j, pack in enumerate(("bags", "loose", "tin"))
]
for i, product in enumerate(products):
    product.tags.add(tags[i % 4])

customers = [
    Customer.objects.create(name=name, email=f"{name.split()[0].lower()}@example.test")
    for name in ("Ana Silva", "Ben Okafor", "Chloe Martin", "Dev Patel")
]
for i in range(8):
    order = Order.objects.create(
        customer=customers[i % 4],
        placed=datetime(2025, 1 + i, 3, 9, tzinfo=UTC),
        status=("new", "paid", "shipped")[i % 3],
    )
    for k in range(2):
        Line.objects.create(order=order, product=products[i + k], quantity=k + 1)
