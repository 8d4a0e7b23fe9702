"""A Django REST framework application in one file. Run it as: inventory.py PORT PASSWORD TOKEN"""

import sys
from datetime import timedelta

import django
from django.conf import settings
from django.core.management import call_command

settings.configure(
    SECRET_KEY="a key for tests, and long enough to sign a token with",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    USE_TZ=True,
    TIME_ZONE="UTC",
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db", "OPTIONS": {"timeout": 30}}},
    INSTALLED_APPS=[
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "django.contrib.sessions",
        "rest_framework",
        "rest_framework.authtoken",
        "drf_spectacular",
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    SIMPLE_JWT={"ACCESS_TOKEN_LIFETIME": timedelta(seconds=2)},
    REST_FRAMEWORK={
        "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
        "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
        "PAGE_SIZE": 25,
        "DEFAULT_AUTHENTICATION_CLASSES": [
            "rest_framework_simplejwt.authentication.JWTAuthentication",
            "rest_framework.authentication.TokenAuthentication",
            "rest_framework.authentication.SessionAuthentication",
        ],
    },
)
django.setup()

from django.contrib.auth.models import User
from django.db import connection, models
from django.urls import include, path
from drf_spectacular import views as docs
from rest_framework import permissions, routers, serializers, viewsets
from rest_framework.authtoken.models import Token
from rest_framework.authtoken.views import obtain_auth_token
from rest_framework_simplejwt import views as jwt


class Site(models.Model):
    name = models.CharField(max_length=50)

    class Meta:
        app_label = "inventory"
        ordering = ("id",)


class Host(models.Model):
    name = models.CharField(max_length=50)
    site = models.ForeignKey(Site, models.CASCADE, null=True, blank=True)
    cost = models.DecimalField(max_digits=8, decimal_places=2, default=0)
    bought = models.DateField(null=True, blank=True)
    active = models.BooleanField(default=True)
    settings = models.JSONField(default=dict, blank=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        app_label = "inventory"
        ordering = ("id",)


def view_set(model: type[models.Model]) -> type[viewsets.ModelViewSet]:
    meta = type("Meta", (), {"model": model, "fields": "__all__"})
    members = {
        "queryset": model.objects.all(),
        "serializer_class": type(f"{model.__name__}Serializer", (serializers.ModelSerializer,), {"Meta": meta}),
        "permission_classes": [permissions.IsAuthenticated],
    }
    return type(f"{model.__name__}ViewSet", (viewsets.ModelViewSet,), members)


router = routers.SimpleRouter()
router.register("sites", view_set(Site))
router.register("hosts", view_set(Host))
urlpatterns = [
    path("api/", include(router.urls)),
    path("api/schema/", docs.SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", docs.SpectacularSwaggerView.as_view(url_name="schema")),
    path("api/redoc/", docs.SpectacularRedocView.as_view(url_name="schema")),
    path("api/jwt/", jwt.TokenObtainPairView.as_view()),
    path("api/jwt/refresh/", jwt.TokenRefreshView.as_view()),
    path("api/token/", obtain_auth_token),
    path("accounts/", include("rest_framework.urls")),
]

if __name__ == "__main__":
    port, password, token = sys.argv[1:]
    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Site)
        editor.create_model(Host)
    Token.objects.create(user=User.objects.create_user("alice", password=password), key=token)
    call_command("runserver", f"127.0.0.1:{port}", use_reloader=False)
