from django.contrib import admin

from .models import Customer, Line, Order, Product, Tag


class Lines(admin.TabularInline):
    model = Line
    extra = 1


admin.site.register(Tag, ordering=["name"])
admin.site.register(
    Customer, list_display=["name", "email"], search_fields=["name"], ordering=["name"]
)
admin.site.register(
    Product,
    list_display=["name", "price", "in_stock"],
    list_filter=["in_stock", "tags"],
    search_fields=["name"],
    filter_horizontal=["tags"],
    list_per_page=12,
    ordering=["name"],
)
admin.site.register(
    Order,
    list_display=["__str__", "customer", "placed", "status"],
    list_filter=["status"],
    date_hierarchy="placed",
    autocomplete_fields=["customer"],
    inlines=[Lines],
)
